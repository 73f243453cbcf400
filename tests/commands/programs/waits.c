/* Runs for 300 ms, sleeps for 400 ms in nap(), and with an argument competes with itself for one
   CPU in between. Prints how many milliseconds nap() really took. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "spin.h"

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

FRAME void nap(void) {
  for (int round = 0; round < 4; round++) {
    usleep(100000);
  }
  STAY();
}

FRAME void* hot(void* unused) {
  SPIN(300);
  return unused;
}

FRAME void compete(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);

  pthread_t rival;
  pthread_create(&rival, NULL, hot, NULL);
  hot(NULL);
  pthread_join(rival, NULL);
}

int main(int count, char** arguments) {
  if (count > 1) {
    compete();
  } else {
    hot(arguments);
  }
  const double start_ms = now_ms();
  nap();
  printf("%f\n", now_ms() - start_ms);
  return 0;
}
