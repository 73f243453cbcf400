import hotlens.Label;
import hotlens.Labels;
import hotlens.Profiler;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** Prints the median time of each way to set a label, while a recording runs. */
public final class LabelCost {
  private static final int CALLS = 2_000_000;
  private static final int ROUNDS = 15;

  private static final Label ENDPOINT = Label.of("endpoint");
  private static final String[] PATHS = new String[1024];
  private static final String[] IDS = new String[1024];

  private LabelCost() {}

  public static void main(String[] arguments) {
    Arrays.setAll(PATHS, index -> "/api/items/" + (10_000 + index));
    Arrays.setAll(IDS, index -> String.format("%032x", index));
    Profiler.start("event=cpu,wall");

    // The thread has ten other labels throughout.
    for (int index = 0; index < 10; index++) {
      Label.of("key" + index).set(PATHS[index]);
    }

    measure("set, 16 characters", calls -> set(calls, PATHS));
    measure("set, 32 characters", calls -> set(calls, IDS));
    measure("scope with one label, opened and closed", LabelCost::openAndClose);
    measure("scope with trace and span id, opened and closed", LabelCost::openAndCloseTrace);
  }

  private static void set(int calls, String[] values) {
    for (int call = 0; call < calls; call++) {
      ENDPOINT.set(values[call % values.length]);
    }
  }

  private static void openAndClose(int calls) {
    for (int call = 0; call < calls; call++) {
      ENDPOINT.with(PATHS[call % PATHS.length]).close();
    }
  }

  private static void openAndCloseTrace(int calls) {
    for (int call = 0; call < calls; call++) {
      Labels.trace(call, ~call, call).close();
    }
  }

  private static void measure(String name, IntConsumer loop) {
    for (int warmUp = 0; warmUp < 2000; warmUp++) {
      loop.accept(1000);
    }

    double[] nanoseconds = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      loop.accept(CALLS);
      nanoseconds[round] = (double) (System.nanoTime() - start) / CALLS;
    }

    Arrays.sort(nanoseconds);
    System.out.printf("%6.1f ns  %s%n", nanoseconds[ROUNDS / 2], name);
  }
}
