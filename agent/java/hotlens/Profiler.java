package hotlens;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Controls the JVM's one recording, whoever has started it.
 *
 * <p>The methods throw IllegalArgumentException for a bad option, and IllegalStateException if the
 * agent is not available or cannot do what is asked.
 */
public final class Profiler {
  private Profiler() {}

  /** Whether the agent could be loaded. Labels can be set either way. */
  public static boolean isAvailable() {
    return Library.IS_LOADED;
  }

  /**
   * Starts a recording with options such as {@code event=cpu,alloc=512k,file=out.jfr}, and returns
   * the agent's warnings, which are mostly empty.
   */
  public static String start(String options) {
    return execute("start," + options);
  }

  /** Ends a recording that was started with a file. */
  public static void stop() {
    execute("stop");
  }

  /** Ends the recording, and copies it to a file. */
  public static void stop(Path file) {
    execute("stop," + fileOption(file));
  }

  /** Writes out all samples so far, and goes on. */
  public static void dump() {
    execute("dump");
  }

  /** Writes out all samples so far, copies them to a file, and goes on. */
  public static void dump(Path file) {
    execute("dump," + fileOption(file));
  }

  /** A line for people to read. */
  public static String status() {
    return execute("status");
  }

  public static boolean isRunning() {
    return isAvailable() && status().startsWith("running");
  }

  /** The totals of the running recording, or else of the last. Those that are zero are left out. */
  public static Map<String, Long> counters() {
    Map<String, Long> counters = new TreeMap<>();

    for (String line : execute("counters").split("\n")) {
      int space = line.lastIndexOf(' ');
      if (space > 0) {
        counters.put(line.substring(0, space), Long.parseLong(line.substring(space + 1)));
      }
    }
    return counters;
  }

  private static String fileOption(Path file) {
    return "file=" + file.toString().replace("%", "%%").replace(",", "%,");
  }

  private static String execute(String options) {
    if (!isAvailable()) {
      throw new IllegalStateException(Library.PROBLEM);
    }

    boolean isVirtual = Native.isVirtual(Thread.currentThread());
    return isVirtual ? executeOnPlatformThread(options) : Native.execute0(options);
  }

  /** The agent learns about the JVM's threads from its caller, and would hold up a carrier. */
  private static String executeOnPlatformThread(String options) {
    try {
      return CompletableFuture
          .supplyAsync(() -> execute(options), task -> new Thread(task, "hotlens command").start())
          .join();
    } catch (CompletionException failure) {
      Throwable cause = failure.getCause();
      throw cause instanceof RuntimeException ? (RuntimeException) cause : failure;
    }
  }
}
