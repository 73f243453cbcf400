package main

// __attribute__((noinline)) void in_c(void) {
//   for (volatile int round = 0; round < 500000; round++) {}
// }
import "C"

func init() {
	inC = func() { burn(200, callC) }
}

//go:noinline
func callC() {
	C.in_c()
	sink++
}
