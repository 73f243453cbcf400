import hotlens.Label;
import hotlens.Labels;
import hotlens.Profiler;
import hotlens.Scope;
import hotlens.Tasks;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;

/** Each public method is a scenario. Work in a method `inX` is done with the label place=X. */
@SuppressWarnings("try")
public final class Labelled {
  static final Label PLACE = Label.of("place");
  static final Label OTHER = Label.of("other");
  static final Label THIRD = Label.of("third");

  static volatile Object sink;

  public static void main(String[] arguments) throws Exception {
    Labelled.class.getMethod(arguments[0]).invoke(null);
  }

  static void spin(long nanoseconds) {
    for (long end = System.nanoTime() + nanoseconds; System.nanoTime() < end;) {
      sink = new long[16];
    }
  }

  static long cpuTime() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  static void work() {
    for (long end = cpuTime() + 100_000_000; cpuTime() < end;) {
      spin(1_000_000);
    }
  }

  static void inOuter() {
    work();
  }

  static void inInner() {
    work();
  }

  static void inNothing() {
    work();
  }

  static void inSleep() throws InterruptedException {
    Thread.sleep(300);
  }

  public static void scopes() throws Exception {
    try (Scope outer = PLACE.with("Outer");
         Scope trace = Labels.trace(0x0123456789abcdefL, -2, 0xff)) {
      try (Scope inner = PLACE.with("Inner")) {
        OTHER.set("caf\u00e9 \ud83d\ude00");
        THIRD.set(String.join("", Collections.nCopies(300, "x")));
        for (int index = 0; index < 20; index++) {
          Label.of("key" + index).set("value" + index);
        }
        inInner();
      }
      inOuter();
    }

    inNothing();
    for (String value : new String[] {"Sleep", "SleepAgain"}) {
      PLACE.set(value);
      inSleep();
    }
  }

  /** The three labels always have the same value. */
  public static void flicker() {
    Labels[] sets = new Labels[2];
    for (int index = 0; index < sets.length; index++) {
      String value = String.join("", Collections.nCopies(5 + 40 * index, "" + index));
      sets[index] = Labels.NONE.with(PLACE, value).with(OTHER, value).with(THIRD, value);
    }

    Label noise = Label.of("noise");
    for (long end = cpuTime() + 700_000_000; cpuTime() < end;) {
      try (Scope outer = sets[0].open()) {
        for (int round = 0; round < 10_000; round++) {
          noise.set(round % 2 == 0 ? "even" : "odd one");
          sets[round % 2].openAlone().close();
        }
      }
    }
  }

  static void inLeft() {
    spin(200_000);
  }

  static void inRight() {
    spin(200_000);
  }

  static void hop(String place) {
    try (Scope scope = PLACE.with(place)) {
      for (int round = 0; round < 100; round++) {
        if (place == null) {
          inNowhere();
        } else if (place.equals("Left")) {
          inLeft();
        } else {
          inRight();
        }
        sink = new byte[100_000];
        Thread.yield();
      }
    }
  }

  static void inNowhere() {
    spin(200_000);
  }

  static ExecutorService virtualThreads() throws Exception {
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
        .invoke(null);
  }

  public static void virtual() throws Exception {
    ExecutorService threads = virtualThreads();
    threads.submit(() -> Profiler.start("interval=500us,file=out.jfr")).get();

    List<Future<?>> tasks = new ArrayList<>();
    for (int index = 0; index < 60; index++) {
      String place = new String[] {"Left", "Right", null}[index % 3];
      tasks.add(threads.submit(() -> hop(place)));
    }
    for (Future<?> task : tasks) {
      task.get();
    }
  }

  public static void control() throws Exception {
    System.out.println(Profiler.status());
    for (String options : new String[] {"interval=soon", "file=missing/out.jfr"}) {
      try {
        Profiler.start(options);
      } catch (RuntimeException refusal) {
        System.out.println(refusal);
      }
    }

    Profiler.start("interval=1ms");
    PLACE.set("Outer");
    inOuter();
    Profiler.dump(Paths.get("early, 100%.jfr"));
    System.out.println(Profiler.isRunning());

    inOuter();
    Profiler.stop(Paths.get("out.jfr"));
    System.out.println(Profiler.isRunning());
    System.out.println(Profiler.counters().get("samples"));
  }

  /** Two copies of the API, as two applications in one server have, on one thread. */
  public static void loaders() throws Exception {
    URL[] jar = {Label.class.getProtectionDomain().getCodeSource().getLocation()};
    Class<?> copy = new URLClassLoader(jar, null).loadClass(Label.class.getName());
    Object label = copy.getMethod("of", String.class).invoke(null, "other");

    Profiler.start("interval=1ms,file=out.jfr");
    PLACE.set("Outer");
    copy.getMethod("set", String.class).invoke(label, "second loader");
    inOuter();
  }

  public static void serve() throws Exception {
    Thread worker = new Thread(() -> {
      PLACE.set("Outer");
      while (true) {
        inOuter();
      }
    });
    worker.setDaemon(true);
    worker.start();

    System.out.println("ready");
    System.in.read();
  }

  /** Two threads take turns for half a second of CPU time, and each works a little in its turn. */
  public static void switching() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    while (cpuTime() < 500_000_000) {
      pool.submit(() -> spin(20_000)).get();
      spin(20_000);
    }

    System.out.println(cpuTime());
    pool.shutdown();
  }

  static final class Chore implements Runnable {
    @Override
    public void run() {
      inInner();
    }
  }

  /** The second task waits while the first sleeps. */
  public static void queue() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    Executor labelled = Tasks.wrap(pool);
    CountDownLatch isQueued = new CountDownLatch(1);

    pool.submit(() -> {
      OTHER.set("left over");
      isQueued.await();
      inSleep();
      return null;
    });
    try (Scope scope = PLACE.with("Inner")) {
      labelled.execute(new Chore());
    }
    isQueued.countDown();
    pool.shutdown();
  }

  /** The pool erases thread-locals between tasks, and other threads hold the quick places. */
  public static void commonPool() throws Exception {
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
    List<Thread> others = new ArrayList<>();
    for (int count = 0; count < 1100; count++) {
      others.add(new Thread(() -> OTHER.set("taken")));
      others.get(count).start();
      others.get(count).join();
    }

    runInCommonPool(() -> PLACE.set("Outer"));
    Thread.sleep(100);
    runInCommonPool(() -> {
      inOuter();
      PLACE.set(null);
      inNothing();
    });
    sink = others;
  }

  static void runInCommonPool(Runnable task) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    ForkJoinPool.commonPool().execute(() -> {
      task.run();
      done.countDown();
    });
    done.await();
  }

  /** 20,000 waits of 1 ms, each with a label of its own, between rotations and dumps. */
  public static void numbered() throws Exception {
    List<Thread> threads = new ArrayList<>();
    for (String prefix : new String[] {"a", "b"}) {
      Thread thread = new Thread(() -> {
        for (int number = 0; number < 10_000; number++) {
          PLACE.set(prefix + number);
          Tasks.recordQueueTime(Chore.class, 1_000_000);
          spin(50_000);
        }
      });
      thread.start();
      threads.add(thread);
    }

    while (threads.stream().anyMatch(Thread::isAlive)) {
      Profiler.dump();
      Thread.sleep(30);
    }
    Profiler.stop();
    System.out.println(Profiler.counters().get("samples"));
  }
}
