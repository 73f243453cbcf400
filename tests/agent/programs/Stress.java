import java.io.IOException;
import java.io.InputStream;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Does all that is hard on a stack walker, on several threads, until its input ends. */
public class Stress {
    interface Job {
        void run(int round) throws Throwable;
    }

    static volatile Object sink;

    public static class PluginA implements Runnable {
        public void run() { workA(); }
        static void workA() { for (int i = 0; i < 20000; i++) Stress.publish(i); }
    }

    public static class PluginB implements Runnable {
        public void run() { workB(); }
        static void workB() { for (int i = 0; i < 20000; i++) Stress.publish(i); }
    }

    public static void publish(int value) { sink = new int[value % 8]; }

    static class Loader extends ClassLoader {
        Runnable load(String name) throws Exception {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            try (InputStream in = Stress.class.getResourceAsStream(name + ".class")) {
                for (int next; (next = in.read()) >= 0; ) code.write(next);
            }
            Class<?> copy = defineClass(null, code.toByteArray(), 0, code.size());
            return (Runnable) copy.getConstructor().newInstance();
        }
    }

    // The two plug-ins have one shape, so each is loaded where the other has been.
    static void runA() throws Exception { new Loader().load("Stress$PluginA").run(); }
    static void runB() throws Exception { new Loader().load("Stress$PluginB").run(); }

    static void churnClasses(int round) throws Exception {
        if (round / 16 % 2 == 0) runA(); else runB();
        if (round % 16 == 15) System.gc();
    }

    static void churnThreads(int round) throws Exception {
        Thread thread = new Thread(() -> sink = BigInteger.valueOf(round + 2).pow(40)
            .modPow(BigInteger.ONE.shiftLeft(400), BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE)));
        thread.start();
        thread.join();
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();

    static int descend(int depth, int round) throws Throwable {
        if (depth > 0) return descend(depth - 1, round) + (int) CURRENT.invokeExact();
        if (round % 2048 == 0) SITE.setTarget(MethodHandles.constant(int.class, round));
        return 0;
    }

    static synchronized int fail(int depth) {
        if (depth == 0) throw new IllegalStateException();
        return fail(depth - 1) + 1;
    }

    static int overflow(int depth) { return overflow(depth + 1) + 1; }

    static void throwAround(int round) {
        try {
            sink = round % 4096 == 0 ? overflow(0) : fail(round % 12);
        } catch (IllegalStateException | StackOverflowError expected) {
            Map<String, Integer> counts = new HashMap<>();
            for (int i = 0; i < 20; i++) counts.merge(("key" + i).substring(i % 3), 1, Integer::sum);
            sink = counts.toString().indexOf("y17");
        }
    }

    static int nest(int depth) {
        if (depth > 0) return nest(depth - 1) + 1;
        for (int turn = 0; turn < 8; turn++) {
            Thread.yield();
            for (int i = 0; i < 500; i++) publish(i);
        }
        return 0;
    }

    static void yieldAround(ExecutorService pool, int round) throws Exception {
        Future<?> first = pool.submit(() -> nest(round % 50));
        pool.submit(() -> nest(30)).get();
        first.get();
    }

    static void keepRunning(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                for (int round = 0; ; round++) job.run(round & Integer.MAX_VALUE);
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(3);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        keepRunning("classes", Stress::churnClasses);
        keepRunning("threads", Stress::churnThreads);
        keepRunning("deoptimization", round -> sink = descend(100, round));
        keepRunning("exceptions", Stress::throwAround);

        try {
            Object pool = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            keepRunning("virtual", round -> yieldAround((ExecutorService) pool, round));
        } catch (NoSuchMethodException beforeJdk21) {
            sink = beforeJdk21;
        }

        System.out.println("ready");
        while (System.in.read() >= 0) sink = null;
    }
}
