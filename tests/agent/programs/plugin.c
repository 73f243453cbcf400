// Built twice, with another WORK, into two libraries of the same shape.
static volatile unsigned long sink;

__attribute__((noipa)) static void WORK(void) {
  for (int step = 0; step < 2000000; ++step) {
    sink += step;
  }
}

void enter_plugin(void) {
  WORK();
  ++sink;
}
