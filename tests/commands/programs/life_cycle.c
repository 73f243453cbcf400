/* The main thread ends first. The other one forks a child, which works and then runs ./next. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

FRAME void in_child(void) {
  SPIN(80);
}

FRAME void after_main_ended(void) {
  SPIN(80);
}

FRAME void* survivor(void* main_thread) {
  pthread_join((pthread_t)main_thread, NULL);
  after_main_ended();

  if (fork() == 0) {
    in_child();
    execl("./next", "./next", (char*)NULL);
  }
  wait(NULL);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, survivor, (void*)pthread_self());
  pthread_exit(NULL);
}
