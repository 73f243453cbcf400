import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Virtual threads work with most of their frames in the heap, which the collector keeps moving.
 * Each task has a stack of its own shape: 20 frames of `left` or 30 of `right`.
 */
public class MovedStacks {
    static volatile Object sink;

    static void litter() {
        for (int i = 0; i < 20000; i++) sink = new long[i % 64];
    }

    static int left(int depth) {
        if (depth > 1) return left(depth - 1) + 1;
        Thread.yield();
        litter();
        return 0;
    }

    static int right(int depth) {
        if (depth > 1) return right(depth - 1) + 1;
        Thread.yield();
        litter();
        return 0;
    }

    static void leftTask() { for (int i = 0; i < 3; i++) left(20); }
    static void rightTask() { for (int i = 0; i < 3; i++) right(30); }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);

        while (Work.before(3)) {
            java.util.concurrent.Future<?> last = null;
            for (int i = 0; i < 8; i++) last = pool.submit(i % 2 == 0 ? MovedStacks::leftTask : (Runnable) MovedStacks::rightTask);
            last.get();
        }
    }
}
