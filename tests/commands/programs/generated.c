/* Runs generated code where its frame pointer is not its own, until it is killed. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "spin.h"

/* mov $500000,%ecx; 1: dec %ecx; jnz 1b; push %rbp; mov %rsp,%rbp; leave; ret */
static const char late_prologue[] = "\xb9\x20\xa1\x07\x00\xff\xc9\x75\xfc\x55\x48\x89\xe5\xc9\xc3";

/* Python's: sub $8,%rsp; call *%rdi; add $8,%rsp; ret */
static const char trampoline[] = "\x48\x83\xec\x08\xff\xd7\x48\x83\xc4\x08\xc3";

FRAME void hot(void) {
  for (volatile int round = 0; round < 100000; round++) {
  }
}

FRAME void calls_early(char* code) {
  ((void (*)(void))code)();
  STAY();
}

FRAME void calls_trampoline(char* code) {
  ((void (*)(void (*)(void)))code)(hot);
  STAY();
}

int main(void) {
  char* code =
      mmap(0, 4096, PROT_WRITE | PROT_EXEC | PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, late_prologue, sizeof late_prologue);
  memcpy(code + 64, trampoline, sizeof trampoline);

  puts("ready");
  fflush(stdout);
  for (;;) {
    calls_early(code);
    calls_trampoline(code + 64);
  }
}
