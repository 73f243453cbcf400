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

/* As in the mutexes of glibc 2.17, a stub is jumped to, and its table works out where it returns
   from the program counter. */
void enters_stub(void);
__asm__(
    ".text; .type enters_stub, @function; .type stub, @function\n"
    "enters_stub: .cfi_startproc\n"
    "push %rax; .cfi_def_cfa_offset 16; jmp stub\n"
    "1: pop %rax; .cfi_def_cfa_offset 8; ret\n"
    ".cfi_endproc; .size enters_stub, . - enters_stub\n"
    "stub: .cfi_startproc; .cfi_def_cfa_offset 0; sub $128, %rsp; .cfi_def_cfa_offset 128\n"
    ".cfi_escape 0x16, 16, 2, 0x80, (1b - 2f) & 0x7f\n" /* rip = DW_OP_breg16 + distance */
    "call hot; 2: add $128, %rsp; jmp 1b\n"
    ".cfi_endproc; .size stub, . - stub");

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
  enters_stub();
  realigned(16 * count);
  STAY();
  return 0;
}
