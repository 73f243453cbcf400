/* Frames that short unwind rules cannot describe, each above a plain leaf. */
#include <alloca.h>

#include "spin.h"

FRAME void hot(void) {
  SPIN(80);
}

/* Saves rbx and changes it, so that a walk must restore it for the caller. */
FRAME void clobbers_rbx(void) {
  __asm__ volatile("xor %%ebx, %%ebx" ::: "rbx");
  hot();
  STAY();
}

/* Its frame hangs on rbx, as that of the dynamic linker's resolver does. */
void framed_by_rbx(void);
__asm__(
    ".text; .type framed_by_rbx, @function\n"
    "framed_by_rbx: .cfi_startproc\n"
    "push %rbx; .cfi_def_cfa_offset 16; .cfi_offset rbx, -16\n"
    "mov %rsp, %rbx; .cfi_def_cfa_register rbx\n"
    "and $-64, %rsp; call clobbers_rbx; mov %rbx, %rsp; pop %rbx; .cfi_def_cfa rsp, 8; ret\n"
    ".cfi_endproc; .size framed_by_rbx, . - framed_by_rbx");

/* gcc realigns this frame, and describes it with DWARF expressions. */
FRAME void realigned(int size) {
  volatile char aligned[64] __attribute__((aligned(64)));
  volatile char* more = alloca(size);
  aligned[0] = more[0] = 1;
  hot();
  aligned[1] = more[0];
}

int main(int count, char** arguments) {
  framed_by_rbx();
  realigned(16 * count);
  STAY();
  return 0;
}
