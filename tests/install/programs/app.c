// The `./app` of the docs, with the functions that they name. It takes about 0.3 s of CPU time.
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned sink;

__attribute__((noinline)) void multiply(void) {
  for (unsigned factor = 0; factor < 20000; ++factor) {
    sink = sink * factor + 1;
  }
}

__attribute__((noinline)) void parse(void) {
  for (unsigned size = 0; size < 2000; ++size) {
    void* volatile token = malloc(size);
    free(token);
  }
  for (unsigned character = 0; character < 20000; ++character) {
    sink += character;
  }
}

__attribute__((noinline)) void reload(void) {
  parse();
  multiply();
  ++sink;
}

int main(void) {
  usleep(20000);
  while (clock() < CLOCKS_PER_SEC * 3 / 10) {
    reload();
  }
  return 0;
}
