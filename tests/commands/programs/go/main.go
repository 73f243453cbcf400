// Spends CPU time on a goroutine's own stack and on the system stack. With cgo.go, also in C.
package main

import (
	"runtime"
	"syscall"
)

var sink uint64
var inC = func() {}

func burn(milliseconds int64, work func()) {
	var usage syscall.Rusage
	now := func() int64 {
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return (usage.Utime.Nano() + usage.Stime.Nano()) / 1e6
	}
	for end := now() + milliseconds; now() < end; {
		work()
	}
}

func mix(value uint64) uint64 {
	return value ^ value>>29*0x9E3779B97F4A7C15
}

func twice(value uint64) uint64 {
	return mix(mix(value) + 1)
}

// Compilers of C give these two names to the parts of a function.
//
//go:noinline
func clone[Number uint64 | uint32](rounds Number) {
	for round := Number(0); round < rounds; round++ {
		sink = twice(sink + uint64(round))
	}
}

//go:noinline
func cold() {
	clone(uint64(500000))
	sink++
}

// The runtime writes a traceback from the system stack.
//
//go:noinline
func traceback() {
	text := make([]byte, 4096)
	for round := 0; round < 200; round++ {
		runtime.Stack(text, false)
	}
}

func main() {
	burn(200, cold)
	burn(200, traceback)
	inC()
}
