import hotlens.Profiler;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Both sides of bench/service-cost. Each answers a line of input with a line of output. */
public final class Throughput {
  private Throughput() {}

  /** Takes `shop`, or `load` and the port. */
  public static void main(String[] arguments) throws IOException {
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    if (arguments[0].equals("shop")) {
      serve(input);
    } else {
      load(Integer.parseInt(arguments[1]), input);
    }
    System.exit(0);
  }

  /** A line holds the options of a recording, or is empty to end it. */
  private static void serve(BufferedReader input) throws IOException {
    Shop.main(new String[] {"0"});

    for (String line = input.readLine(); line != null; line = input.readLine()) {
      if (line.isEmpty()) {
        Profiler.stop();
      } else {
        Profiler.start(line);
      }
      System.out.println("done");
    }
  }

  /**
   * No leak, which would slow later rounds, and too few checkouts for their lock to set the pace.
   */
  private static void load(int port, BufferedReader input) throws IOException {
    Load load = new Load(
        port, "/item", "/item", "/item", "/item", "/item", "/item", "/item", "/item", "/item",
        "/item", "/item", "/item", "/search", "/search", "/search", "/checkout");
    load.start(Long.MAX_VALUE);

    while (input.readLine() != null) {
      System.out.println(load.requestsSoFar());
    }
  }
}
