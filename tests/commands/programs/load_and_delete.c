/* Loads libgone.so, deletes it, waits for a line if there is an argument, runs it, unloads it. */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#include "spin.h"

int main(int count, char** arguments) {
  void* library = dlopen("./libgone.so", RTLD_NOW);
  void (*entry)(void) = (void (*)(void))dlsym(library, "entry");

  /* An ordinary user cannot reach a library through /proc once it is deleted. */
  usleep(200000);
  unlink("libgone.so");
  if (count > 1) {
    puts(arguments[1]);
    fflush(stdout);
    getchar();
  }

  entry();
  dlclose(library);
  return 0;
}
