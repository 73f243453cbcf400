/** The same shape as bakery.cpp. */
public class Bakery {
  static volatile long sink;

  static long stir(long dough) {
    for (int turn = 0; turn < 1000; turn++) {
      dough = (dough ^ (dough >>> 29)) * 0x9E3779B97F4A7C15L + turn; // the hot line
    }
    return dough;
  }

  static void knead(int rounds) {
    for (int round = 0; round < rounds; round++) {
      sink = stir(sink);
    }
  }

  static void rise(int depth) {
    if (depth > 0) {
      rise(depth - 1);
    } else {
      knead(1000);
    }
  }

  static void bake() {
    knead(3000);
    rise(5);
  }

  static void nap() {
    for (int nap = 0; nap < 20; nap++) {
      knead(2000);
      java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Thread napper = new Thread(Bakery::nap, "</script><b>");
    napper.start();

    for (int loaf = 0; loaf < 80; loaf++) {
      bake();
    }
    napper.join();
  }
}
