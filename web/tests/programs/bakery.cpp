// Three threads whose profile is obvious, and names that would break a careless page.
#include <pthread.h>
#include <unistd.h>

#include <thread>

namespace {

volatile unsigned long sink;

inline __attribute__((always_inline)) unsigned long stir(unsigned long dough) {
  for (int turn = 0; turn < 1000; turn++) {
    dough = (dough ^ (dough >> 29)) * 0x9E3779B97F4A7C15 + turn;  // the hot line
  }
  return dough;
}

}  // namespace

__attribute__((noinline)) void knead(int rounds) {
  for (int round = 0; round < rounds; round++) {
    sink = stir(sink);
  }
}

__attribute__((noinline)) void rise(int depth) {
  if (depth > 0) {
    rise(depth - 1);
  } else {
    knead(1000);
  }
  sink = sink + 1;
}

void burn() asm("\"</script><img src=x onerror=alert(1)>\"");

__attribute__((noinline)) void burn() {
  for (int turn = 0; turn < 2'000'000; turn++) {
    sink = sink + turn;
  }
}

__attribute__((noinline)) void bake() {
  knead(3000);
  rise(5);
  burn();
  sink = sink + 1;
}

int main() {
  std::thread napper([] {
    pthread_setname_np(pthread_self(), "</script><b>");
    for (int nap = 0; nap < 20; nap++) {
      knead(2000);
      usleep(20'000);
    }
  });

  for (int loaf = 0; loaf < 60; loaf++) {
    bake();
  }
  napper.join();
}
