package demo;

/** A loop with an inlined call, in a package. Usage: Compiled ROUNDS */
public class Compiled {
    static long sink;

    static long mix(long x) {
        return (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L;
    }

    static long spin(long x) {
        for (int i = 0; i < 2000; i++) {
            x = mix(x + i);
        }
        return x;
    }

    static void drive() {
        sink = spin(sink);
    }

    public static void main(String[] args) {
        for (int left = Integer.parseInt(args[0]); left > 0; left--) {
            drive();
        }
    }
}
