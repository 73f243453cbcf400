import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/**
 * Programs that allocate, wait and transfer known amounts. The first argument names one. Each
 * prints its own measurements as lines of a name and a number.
 */
public class Events {
    static final List<Object> KEPT = new ArrayList<>();
    static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object escaped;
    static volatile long sink;

    interface Action {
        void run() throws Exception;
    }

    static Runnable unchecked(Action action) {
        return () -> {
            try {
                action.run();
            } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        };
    }

    static Thread start(String name, Action action) {
        Thread thread = new Thread(unchecked(action), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Thread startVirtual(Action action) throws Exception {
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class)
                .invoke(null, unchecked(action));
    }

    static void tell(String name, long amount) {
        System.out.println(name + " " + amount);
    }

    // Each of the three gives the size of its object, with compressed class pointers.
    static long small() {
        escaped = new long[2];
        return 32;
    }

    static long medium(int length) {
        escaped = new byte[length];
        return length + 16;
    }

    static long huge(int length) {
        escaped = new int[length / 4];
        return length + 16;
    }

    /** Allocates about this many megabytes of each size, in random turns. */
    static void allocate(long smallMb, long mediumMb, long hugeMb) {
        Random random = new Random(1);
        long[] bytes = new long[3];
        long before = THREADS.getThreadAllocatedBytes(Thread.currentThread().getId());

        for (long turn = 0; turn < (smallMb + mediumMb + hugeMb / 64) * 16; turn++) {
            double choice = random.nextDouble() * (smallMb + mediumMb + hugeMb / 64);
            if (choice < smallMb) {
                for (int count = random.nextInt(4096); count > 0; count--) bytes[0] += small();
            } else if (choice < smallMb + mediumMb) {
                for (int count = random.nextInt(9); count > 0; count--) {
                    bytes[1] += medium(8 * random.nextInt(4096));
                }
            } else {
                bytes[2] += huge(8 * random.nextInt(1 << 20));
            }
        }

        tell("all", THREADS.getThreadAllocatedBytes(Thread.currentThread().getId()) - before);
        tell("small", bytes[0]);
        tell("medium", bytes[1]);
        tell("huge", bytes[2]);
    }

    /** Many threads allocate, and do so a little more after a line of input. */
    static void allocateInPool() throws Exception {
        int threads = 200;
        CountDownLatch idle = new CountDownLatch(threads);
        CountDownLatch again = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(threads);

        for (int i = 0; i < threads; i++) {
            start("pool", () -> {
                for (int count = 0; count < 2048; count++) medium(1008);
                idle.countDown();
                again.await();
                for (int count = 0; count < 256; count++) medium(1008);
                done.countDown();
            });
        }
        idle.await();
        System.gc();
        System.out.println("ready");

        System.in.read();
        again.countDown();
        done.await();
        tell("medium", threads * 256 * 1024);
        while (System.in.read() >= 0) continue;
    }

    static void allocateFor(long seconds) {
        long[] bytes = new long[2];
        for (long end = System.nanoTime() + seconds * 1_000_000_000; System.nanoTime() < end;) {
            for (int count = 0; count < 256; count++) bytes[0] += small();
            bytes[1] += medium(8176);
        }
        tell("small", bytes[0]);
        tell("medium", bytes[1]);
    }

    static void holdBuffers() {
        for (int i = 0; i < 10; i++) KEPT.add(ByteBuffer.allocateDirect(1 << 20));
    }

    static long local(long x) {
        long[] pair = {x, x + 1};
        return pair[0] ^ pair[1];
    }

    static void allocateLocally() {
        long sum = 0;
        for (long i = 0; i < 200_000_000; i++) sum += local(i);
        sink = sum;
    }

    /** Loaded by a throw-away loader. What it allocates outlives it. */
    public static class Plugin implements Callable<Object> {
        @Override public Object call() {
            return new short[4 << 20];
        }
    }

    static void keepFromPlugin() throws Exception {
        URL[] path = {Events.class.getProtectionDomain().getCodeSource().getLocation()};
        URLClassLoader loader = new URLClassLoader(path, null);
        KEPT.add(((Callable<?>) loader.loadClass("Events$Plugin").getConstructor().newInstance()).call());

        WeakReference<Object> reference = new WeakReference<>(loader);
        loader = null;
        while (reference.get() != null) System.gc();
    }

    static void fillCache() {
        for (int i = 0; i < 8000; i++) KEPT.add(new long[510]);
    }

    static void leak() {
        for (int i = 0; i < 500; i++) KEPT.add(new byte[4080]);
    }

    static void handle(ArrayDeque<Object> recent) {
        for (int i = 0; i < 2000; i++) {
            recent.add(new char[2040]);
            if (recent.size() > 1000) recent.remove();
        }
    }

    static void hold() throws Exception {
        start("loader", Events::fillCache).join();
        keepFromPlugin();

        ArrayDeque<Object> recent = new ArrayDeque<>();
        for (int round = 0; round < 20; round++) {
            leak();
            handle(recent);
            System.gc();
            Thread.sleep(60);
        }
        escaped = recent;
        tell("leak", 20 * 500 * 4096);
        tell("fillCache", 8000 * 4096);
    }

    static class Gate {}

    static void onMonitor(Object monitor) {
        synchronized (monitor) {
            sink++;
        }
    }

    static void onLock(Lock lock) {
        lock.lock();
        lock.unlock();
    }

    /** Has a new thread wait while `release` is put off, and tells for how long it has waited. */
    static long measure(boolean isVirtual, Action wait, Action release) throws Exception {
        long[] waited = new long[1];
        Action timed = () -> {
            long start = System.nanoTime();
            wait.run();
            waited[0] = System.nanoTime() - start;
        };

        Thread thread = isVirtual ? startVirtual(timed) : start("waiter", timed);
        while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
        Thread.sleep(200);
        release.run();
        thread.join();
        return waited[0];
    }

    static void contend(boolean isVirtual) throws Exception {
        Gate gate = new Gate();
        CountDownLatch held = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(1);
        start("holder", () -> {
            synchronized (gate) {
                held.countDown();
                done.await();
            }
        });
        held.await();
        tell("Events$Gate", measure(isVirtual, () -> onMonitor(gate), done::countDown));

        Lock[] locks = {new ReentrantLock(), new ReentrantReadWriteLock().writeLock(),
                        new StampedLock().asWriteLock()};
        String[] names = {"ReentrantLock", "ReentrantReadWriteLock", "StampedLock"};
        for (int i = 0; i < locks.length; i++) {
            Lock lock = locks[i];
            lock.lock();
            tell(names[i], measure(isVirtual, () -> onLock(lock), lock::unlock));
        }

        Semaphore semaphore = new Semaphore(0);
        tell("Semaphore", measure(isVirtual, semaphore::acquire, semaphore::release));

        // These wait for no lock.
        ArrayBlockingQueue<Object> queue = new ArrayBlockingQueue<>(1);
        CountDownLatch latch = new CountDownLatch(1);
        measure(isVirtual, queue::take, () -> queue.put(gate));
        measure(isVirtual, latch::await, latch::countDown);
    }

    static void waitOften() throws Exception {
        Semaphore empty = new Semaphore(0);
        long start = System.nanoTime();
        for (int i = 0; i < 2000; i++) empty.tryAcquire(400, TimeUnit.MICROSECONDS);
        tell("Semaphore", System.nanoTime() - start);
    }

    static native void leakBlocks(int count, int size);
    static native void freeBlocks(int count, int size);
    static native void growBlock(int size);
    static native void leakHalfOfMapping(int size);
    static native void leakOnOwnThread(int size);

    static void useNativeMemory() throws Exception {
        System.load(new java.io.File("libevents.so").getAbsolutePath());
        for (int round = 0; round < 20; round++) {
            leakBlocks(1000, 2000);
            freeBlocks(10000, 2000);
            Thread.sleep(40);
        }
        growBlock(16 << 20);
        leakHalfOfMapping(64 << 20);
        leakOnOwnThread(4 << 20);
    }

    static Socket connectToEcho(int delayMs, int requestSize) throws IOException {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        start("echo", () -> {
            Socket socket = server.accept();
            byte[] request = new byte[requestSize];
            while (receive(socket, request)) {
                Thread.sleep(delayMs);
                socket.getOutputStream().write(request, 0, 100);
            }
        });
        return new Socket(server.getInetAddress(), server.getLocalPort());
    }

    static boolean receive(Socket socket, byte[] buffer) throws IOException {
        InputStream in = socket.getInputStream();
        for (int done = 0, count; done < buffer.length; done += count) {
            if ((count = in.read(buffer, done, buffer.length - done)) < 0) return false;
        }
        return true;
    }

    static void request(Socket socket, byte[] body) throws IOException {
        socket.getOutputStream().write(body);
        receive(socket, new byte[100]);
    }

    static void converse(int timeoutMs) throws Exception {
        byte[] body = new byte[2 << 20];
        Socket socket = connectToEcho(40, body.length);
        socket.setSoTimeout(timeoutMs);

        long start = System.nanoTime();
        for (int i = 0; i < 20; i++) request(socket, body);
        tell("time", System.nanoTime() - start);
        tell("bytes", 20L * body.length);
        tell("port", socket.getPort());

        // A file is no socket.
        java.nio.file.Files.write(java.nio.file.Paths.get("body"), body);
    }

    /** Causes every event, on a few threads, until its input ends. */
    static void serve() throws Exception {
        Gate gate = new Gate();
        Lock lock = new ReentrantLock();
        ArrayDeque<Object> recent = new ArrayDeque<>();

        for (int i = 0; i < 3; i++) {
            Socket socket = connectToEcho(0, 1000);
            start("client " + i, () -> {
                while (true) {
                    synchronized (gate) {
                        request(socket, new byte[1000]);
                    }
                    lock.lock();
                    recent.add(ByteBuffer.allocateDirect(20_000));
                    recent.add(new byte[100_000]);
                    while (recent.size() > 200) recent.remove();
                    Thread.sleep(1);
                    lock.unlock();
                }
            });
        }
        System.out.println("ready");
        while (System.in.read() >= 0) continue;
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "allocate":
                allocate(Long.parseLong(args[1]), Long.parseLong(args[2]), Long.parseLong(args[3]));
                break;
            case "pool": allocateInPool(); break;
            case "steady": allocateFor(3); break;
            case "buffers": holdBuffers(); break;
            case "local": allocateLocally(); break;
            case "hold": hold(); break;
            case "contend": contend(args[1].equals("virtual")); break;
            case "often": waitOften(); break;
            case "native": useNativeMemory(); break;
            case "converse": converse(Integer.parseInt(args[1])); break;
            case "converse-virtual": startVirtual(() -> converse(0)).join(); break;
            case "serve": serve(); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }
}
