import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Has the shape of JMH: it forks a JVM with its own options, and drives a profiler in the fork. */
public final class Harness {
  /** Like JMH's, it declares some methods that the agent does not have. */
  static final class Api {
    Api(String library) {
      System.load(library);
    }

    native void start0(String event, long interval, boolean reset);

    native String execute0(String command) throws IOException;

    native void filterThread0(Thread thread, boolean enable);
  }

  /** Takes `fork`, then the agent's path if the fork is to load it. */
  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("fork")) {
      fork(Arrays.asList(arguments).subList(1, arguments.length));
    } else if (arguments.length == 1) {
      measure();
    } else {
      profile(new Api(arguments[1]));
    }
  }

  private static void fork(List<String> arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(Arrays.asList("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
    command.addAll(Arrays.asList("-cp", System.getProperty("java.class.path"), "Harness", "run"));
    command.addAll(arguments);

    System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
  }

  private static void profile(Api api) throws IOException {
    String start = "start,interval=1000000,threads,event=cpu,file=out.jfr";
    System.out.println(api.execute0("version"));

    api.execute0(start);
    warmUp();
    api.execute0("stop");

    api.execute0(start);
    api.filterThread0(null, true);
    measure();
    api.execute0("stop");
  }

  private static void warmUp() {
    work();
  }

  private static void measure() {
    work();
  }

  private static void work() {
    long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 200_000_000;
    while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) {
      Thread.interrupted();
    }
  }
}
