import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Unsafe;

/**
 * Causes one kind of event as fast as it can: EventLoad KIND DEPTH. Prints the CPU time of an
 * operation in its best slice, the operations of all slices, and the JVM's native threads' CPU time.
 */
public class EventLoad {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final int SLICES = 60;
    static volatile Object escaped;

    interface Operation {
        void run() throws Exception;
    }

    static Operation nativeMemory() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        return () -> unsafe.freeMemory(unsafe.allocateMemory(1024));
    }

    /** With its permit given, a thread goes through all of a park but the sleep. */
    static Operation lock() throws Exception {
        Semaphore semaphore = new Semaphore(0);
        Thread waiter = new Thread(semaphore::acquireUninterruptibly);
        waiter.setDaemon(true);
        waiter.start();
        while (LockSupport.getBlocker(waiter) == null) Thread.sleep(1);

        Object blocker = LockSupport.getBlocker(waiter);
        return () -> {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park(blocker);
        };
    }

    static Operation socket() throws Exception {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        client.setTcpNoDelay(true);
        OutputStream out = client.getOutputStream();
        InputStream in = server.accept().getInputStream();
        byte[] buffer = new byte[64];
        return () -> {
            out.write(buffer);
            in.read(buffer);
        };
    }

    static long slice(Operation operation, int count, int depth) throws Exception {
        if (depth > 0) return slice(operation, count, depth - 1) + 1;

        long start = THREADS.getCurrentThreadCpuTime();
        for (int i = 0; i < count; i++) operation.run();
        return THREADS.getCurrentThreadCpuTime() - start;
    }

    public static void main(String[] args) throws Exception {
        String kind = args[0];
        Operation operation = kind.equals("alloc") ? () -> escaped = new byte[1008]
                : kind.equals("nativemem") ? nativeMemory()
                : kind.equals("lock") ? lock()
                : socket();
        int count = kind.equals("socket") ? 500 : kind.equals("lock") ? 2000 : 20000;
        int depth = Integer.parseInt(args[1]);

        for (int i = 0; i < 1000; i++) slice(operation, 1, depth);
        long[] times = new long[SLICES];
        for (int i = 0; i < SLICES; i++) times[i] = slice(operation, count, depth);
        java.util.Arrays.sort(times);

        long operations = 1000 + (long) SLICES * count;
        System.out.println((double) times[SLICES / 4] / count + " " + operations + " " + writerNanos());
    }

    /** hotlens writes its file on a thread of its own. */
    static long writerNanos() throws Exception {
        for (java.io.File task : new java.io.File("/proc/self/task").listFiles()) {
            if (firstLine(task, "comm").equals("hotlens writer")) {
                Thread.sleep(1100);
                return Long.parseLong(firstLine(task, "schedstat").split(" ")[0]);
            }
        }
        return 0;
    }

    static String firstLine(java.io.File folder, String name) throws Exception {
        return java.nio.file.Files.readAllLines(folder.toPath().resolve(name)).get(0);
    }
}
