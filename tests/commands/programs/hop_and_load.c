/* Loads a library on one CPU and at once runs it on another, so that its samples and its mapping
   record land in different buffers. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

#include "spin.h"

static void move_to(int cpu) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(cpu, &one);
  sched_setaffinity(0, sizeof one, &one);
}

int main(void) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);

  int first = -1;
  int last = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (CPU_ISSET(cpu, &allowed)) {
      first = first < 0 ? cpu : first;
      last = cpu;
    }
  }

  /* perf empties the buffers in the order of their CPUs. */
  move_to(last);
  void (*entry)(void) = (void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "entry");
  move_to(first);
  entry();
  STAY();
  return 0;
}
