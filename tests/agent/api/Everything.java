import com.sun.management.OperatingSystemMXBean;
import hotlens.Label;
import hotlens.Labels;
import hotlens.Scope;
import hotlens.Tasks;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.Deflater;

/**
 * Causes every event, under labels that never repeat, on half a core. After a line of input it
 * prints how many tasks it has queued, and how many classes were unloaded.
 */
@SuppressWarnings("try")
public final class Everything {
  private static final Label JOB = Label.of("job");
  private static final Label REQUEST = Label.of("request");

  private static final List<Thread> THREADS = new ArrayList<>();
  private static final AtomicLong TASKS = new AtomicLong();
  private static final Object MONITOR = new Object();
  private static final Lock LOCK = new ReentrantLock();
  private static final Object[] KEPT = new Object[2048];

  private static volatile boolean isAhead;
  private static volatile boolean isOver;

  public static void main(String[] arguments) throws Exception {
    repeat("classes", Stress::churnClasses);
    repeat("exceptions", Stress::throwAround);
    repeat("deoptimization", round -> Stress.descend(100, round));
    repeat("heap", round -> KEPT[round % KEPT.length] = new byte[round % 30_000]);
    repeat("native", round -> new Deflater().end());
    repeat("threads", Everything::startThread);
    repeat("locks", Everything::holdLocks);
    repeat("locks", Everything::holdLocks);
    talkOverLoopback();

    ExecutorService pool = virtualThreadsIfAny();
    repeat("tasks", round -> pool.submit(counted(() -> Stress.nest(round % 50))).get());

    System.out.println("ready");
    keepToHalfACore();

    for (Thread thread : THREADS) {
      thread.join();
    }
    System.gc();
    long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
    System.out.println(TASKS + " " + unloaded);

    while (System.in.read() >= 0) {
      Stress.publish(0);
    }
    System.exit(0);
  }

  private static void keepToHalfACore() throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    for (long start = System.nanoTime(); System.in.available() == 0;) {
      isAhead = system.getProcessCpuTime() > (System.nanoTime() - start) / 2;
      LockSupport.parkNanos(20_000_000);
    }
    isOver = true;
  }

  private static void repeat(String name, Stress.Job job) {
    Thread thread = new Thread(() -> {
      JOB.set(name);
      try {
        for (int round = 0; !isOver; round++) {
          runOnce(name, job, round);
        }
      } catch (Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(3);
      }
    }, name);

    thread.start();
    THREADS.add(thread);
  }

  private static void runOnce(String name, Stress.Job job, int round) throws Throwable {
    try (Scope trace = Labels.trace(System.nanoTime(), round, round);
         Scope request = REQUEST.with(name + round)) {
      job.run(round);
    }

    LockSupport.parkNanos(1_000_000);
    while (isAhead && !isOver) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  private static Runnable counted(Runnable task) {
    TASKS.incrementAndGet();
    return Tasks.wrap(task);
  }

  private static void startThread(int round) throws InterruptedException {
    Thread thread = new Thread(counted(() -> Stress.nest(round % 5)));
    thread.start();
    thread.join();
  }

  private static void holdLocks(int round) {
    if (round % 2 == 0) {
      synchronized (MONITOR) {
        LockSupport.parkNanos(2_000_000);
      }
    } else {
      LOCK.lock();
      LockSupport.parkNanos(2_000_000);
      LOCK.unlock();
    }
  }

  private static void talkOverLoopback() throws IOException {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
    Socket accepted = server.accept();

    repeat("sockets", round -> client.getOutputStream().write(new byte[1 + round % 500]));
    Stress.keepRunning("reader", round -> accepted.getInputStream().read(new byte[4096]));
  }

  private static ExecutorService virtualThreadsIfAny() {
    try {
      return Labelled.virtualThreads();
    } catch (Exception beforeJdk21) {
      return Executors.newFixedThreadPool(2);
    }
  }
}
