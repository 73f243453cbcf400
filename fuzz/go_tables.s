# The runtime's tables of a Go 1.20 program with one function, into which another is inlined. A real
# program is too large for a fuzzer to hit the few bytes that matter.
	.text
	.globl _start
_start:	sub $24, %rsp
	nop
	add $24, %rsp
	ret
end:

	.section .gopclntab, "a"
	.balign 8
header:	.long 0xfffffff1
	.byte 0, 0, 1, 8
	.quad 1, 1, 0
	.quad names - header, file_lists - header, files - header, values - header, functions - header
names:	.asciz "main.main"
inner:	.asciz "main.inner"
file_lists:
	.long 0
files:	.asciz "main.go"
values:	.byte 0
frame_sizes:
	.byte 2, 4, 48, 5, 47, 1, 0
file_numbers:
	.byte 2, 10, 0
lines:	.byte 8, 4, 2, 6, 0
inline_indexes:
	.byte 0, 4, 2, 1, 1, 5, 0
functions:
	.long 0, record - functions, end - _start
record:	.long 0, 0, 0, 0, frame_sizes - values, file_numbers - values, lines - values, 3, 0, 3
	.byte 0, 0, 0, 4
	.long 0, 0, inline_indexes - values
	.long -1, -1, -1, 0
inline_trees:
	.long 0, inner - names, 0, 1

	.section .noptrdata, "aw"
	.balign 8
	.quad header, names
	.fill 18, 8, 0
	.quad _start, end, _start
	.fill 15, 8, 0
	.quad inline_trees
	.fill 9, 8, 0
