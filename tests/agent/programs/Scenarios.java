import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Small programs for the agent's tests. Usage: Scenarios METHOD [ARGUMENT] */
public class Scenarios {
    static volatile long sink;
    static String argument;

    static native void spinWithoutFramePointers();
    static native void mallocOnShortThreads();
    static native void openAndClose(String library);
    static native int countOwnSignals(int signal, int raised);
    static native int interruptedSleeps(int count);

    static long burn(long x, int steps) {
        for (int i = 0; i < steps; i++) x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        return x;
    }

    static long cpuMillis() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1000000;
    }

    /** Counts CPU time, so that a busy machine changes nothing. */
    static void repeat(long millis, Runnable work) {
        for (long end = cpuMillis() + millis; cpuMillis() < end; ) work.run();
    }

    static void work() { sink = burn(sink, 200000); }
    static void spin() { repeat(500, Scenarios::work); }

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void idle() { while (true) LockSupport.park(); }

    static void awaitInput() throws Exception {
        System.out.println("ready");
        while (System.in.read() >= 0) sink++;
    }

    static void serve() throws Exception {
        start("busy \uD83D\uDE00", () -> repeat(Integer.MAX_VALUE, Scenarios::work));
        awaitInput();
    }

    static void crowd() throws Exception {
        for (int i = 0; i < Integer.parseInt(argument); i++) start("idle", Scenarios::idle);
        awaitInput();
    }

    static void first() { spin(); }
    static void second() { spin(); }

    static void twoAmongMany() throws Exception {
        for (int i = 0; i < 200; i++) start("idle", Scenarios::idle);
        Thread one = start("first", Scenarios::first);
        start("second", Scenarios::second).join();
        one.join();
    }

    static void clock() {
        repeat(400, () -> { for (int i = 0; i < 10000; i++) sink += System.nanoTime(); });
    }

    static long costly(long x) {
        x = (x * x + 3) * x >>> 1;
        x = (x * x + 5) * x >>> 1;
        x = (x * x + 7) * x >>> 1;
        return (x * x + 9) * x >>> 1;
    }

    static long trivial(long x) { return x + 1; }

    static void neighbours() {
        repeat(700, () -> {
            long x = sink;
            for (int i = 0; i < 100000; i++) x = trivial(costly(x));
            sink = x;
        });
    }

    static void exit() { spin(); System.exit(7); }
    static void halt() { spin(); Runtime.getRuntime().halt(7); }

    static void touchPages() {
        for (int i = 0; i < 8; i++) sink += java.nio.ByteBuffer.allocateDirect(4 << 20).capacity();
    }

    static void calledBack() { work(); }
    static void jni() { repeat(600, Scenarios::spinWithoutFramePointers); }
    static void malloc() { mallocOnShortThreads(); }

    static void libraries() throws Exception {
        for (int i = 0; i < 3; i++) {
            String library = "./libplugin" + i % 2 + ".so";
            start("loader", () -> repeat(Integer.MAX_VALUE, () -> openAndClose(library)));
        }
        awaitInput();
    }

    static void ownSignals() {
        System.out.println("signals=" + countOwnSignals(Integer.parseInt(argument), 50));
    }

    static void blockingCalls() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(400);
            long start = System.nanoTime();
            try {
                server.accept();
            } catch (SocketTimeoutException expected) {
                System.out.println("accept_ms=" + (System.nanoTime() - start) / 1000000);
            }
        }
        System.out.println("interrupted=" + interruptedSleeps(10));
    }

    public static void main(String[] args) throws Exception {
        argument = args.length > 1 ? args[1] : "";
        java.io.File natives = new java.io.File("libnatives.so");
        if (natives.exists()) System.load(natives.getAbsolutePath());

        Scenarios.class.getDeclaredMethod(args[0]).invoke(null);
    }
}
