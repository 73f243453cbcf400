/* Loads libgone.so, deletes it, runs it, unloads it. It waits for a line: before deleting, or with
   an argument afterwards. */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#include "spin.h"

int main(int count, char** arguments) {
  void* library = dlopen("./libgone.so", RTLD_NOW);
  void (*entry)(void) = (void (*)(void))dlsym(library, "entry");

  if (count == 1) {
    getchar();
  }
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
