/* Usage: busy_and_idle IDLE_THREADS MS [churn]
   Two threads spin for MS of CPU time each, beside idle ones. With `churn`, more threads keep
   starting, and each spins a little. Prints a line once all are there. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "spin.h"

static long spin_ms;

FRAME void* idle(void* unused) {
  pause();
  return unused;
}

FRAME void* left(void* unused) {
  SPIN(spin_ms);
  return unused;
}

FRAME void* right(void* unused) {
  SPIN(spin_ms);
  return unused;
}

FRAME void* brief(void* unused) {
  SPIN(5);
  return unused;
}

FRAME void* churn(void* unused) {
  for (;;) {
    pthread_t thread;
    pthread_create(&thread, NULL, brief, NULL);
    pthread_join(thread, NULL);
  }
  return unused;
}

int main(int count, char** arguments) {
  pthread_t threads[3];
  spin_ms = atol(arguments[2]);

  pthread_create(&threads[0], NULL, left, NULL);
  pthread_create(&threads[1], NULL, right, NULL);
  for (int index = 0; index < atoi(arguments[1]); index++) {
    pthread_create(&threads[2], NULL, idle, NULL);
  }
  if (count > 3) {
    pthread_create(&threads[2], NULL, churn, NULL);
  }

  puts("ready");
  fflush(stdout);
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
  return 0;
}
