/* Writes what a sample would hold: x0 to x30, sp and pc, then the top of the stack. */
#include <stdint.h>
#include <unistd.h>

#define FRAME __attribute__((noipa))

static uint64_t registers[33];
static volatile char* stack_end;
static char stack[16384];

/* A leaf, whose return address is still in the link register. */
FRAME long capture(void) {
  __asm__ volatile("stp x29, x30, [%0, #232]; mov x9, sp; adr x10, .; stp x9, x10, [%0, #248]"
                   :
                   : "r"(registers)
                   : "x9", "x10", "memory");

  volatile char* top = (volatile char*)registers[31];
  long size = 0;
  for (; top + size < stack_end; size++) {
    stack[size] = top[size];
  }
  return size;
}

FRAME long inner(void) {
  return capture() + 1;
}

FRAME long outer(int count) {
  volatile char locals[16 * count];
  locals[0] = 1;
  return inner() - locals[0];
}

int main(int count, char** arguments) {
  stack_end = (volatile char*)arguments;
  const long size = outer(count);
  return write(1, registers, sizeof registers) < 0 || write(1, stack, size) < 0;
}
