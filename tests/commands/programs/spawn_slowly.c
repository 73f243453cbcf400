/* Starts 40 threads over 400 ms. After a line of input, each spins for 20 ms. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "spin.h"

enum { thread_count = 40 };
static pthread_barrier_t start;

FRAME void hot(void) {
  SPIN(20);
}

FRAME void* wait_and_spin(void* unused) {
  pthread_barrier_wait(&start);
  hot();
  return unused;
}

int main(void) {
  pthread_t threads[thread_count];
  pthread_barrier_init(&start, NULL, thread_count + 1);
  puts("ready");
  fflush(stdout);

  for (int index = 0; index < thread_count; index++) {
    pthread_create(&threads[index], NULL, wait_and_spin, NULL);
    usleep(10000);
  }

  getchar();
  pthread_barrier_wait(&start);
  for (int index = 0; index < thread_count; index++) {
    pthread_join(threads[index], NULL);
  }
  return 0;
}
