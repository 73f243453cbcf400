/**
 * Programs of unusual shape. Usage: Shapes threads|deep COUNT
 *
 * <p>`threads` starts so many threads, and `deep` so many recursions of 2,000 frames. Each takes a
 * path of its own through two methods, and ends in half a millisecond of work.
 */
public class Shapes {
    static volatile long sink;

    static void spin() {
        for (long end = System.nanoTime() + 500_000; System.nanoTime() < end; ) {
            for (int round = 0; round < 1000; round++) sink = sink * 3 + round;
        }
    }

    static void left(int depth, long path) {
        if (depth == 0) spin();
        else if (path < 0) left(depth - 1, path * 6364136223846793005L + 1);
        else right(depth - 1, path * 6364136223846793005L + 1);
    }

    static void right(int depth, long path) {
        if (depth == 0) spin();
        else if (path < 0) left(depth - 1, path * 2862933555777941757L + 1);
        else right(depth - 1, path * 2862933555777941757L + 1);
    }

    public static void main(String[] args) throws InterruptedException {
        for (int number = 0; number < Integer.parseInt(args[1]); number++) {
            long path = number;
            if (args[0].equals("deep")) {
                left(2000, path);
            } else {
                Thread thread = new Thread(() -> left(20, path));
                thread.start();
                thread.join();
            }
        }
    }
}
