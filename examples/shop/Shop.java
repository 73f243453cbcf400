import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import hotlens.Label;
import hotlens.Labels;
import hotlens.Scope;
import hotlens.Tasks;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A small web service with three faults, which docs/service-guide.md finds. Usage: Shop PORT */
public final class Shop {
  private static final Label ENDPOINT = Label.of("endpoint");

  private final List<String> products = new ArrayList<>();
  private final Map<Long, byte[]> sessions = new ConcurrentHashMap<>();
  private final Ledger ledger = new Ledger();

  private Shop() {
    for (int number = 0; number < 5000; number++) {
      products.add("Teapot, Model " + number);
    }
  }

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    int port = Integer.parseInt(arguments[0]);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);

    Shop shop = new Shop();
    route(server, "/item", shop::item);
    route(server, "/search", shop::search);
    route(server, "/login", shop::login);
    route(server, "/checkout", shop::checkout);

    server.setExecutor(Tasks.wrap(Executors.newFixedThreadPool(8)));
    server.start();
    System.out.println("listening on port " + server.getAddress().getPort());
  }

  @SuppressWarnings("try")
  private static void route(HttpServer server, String path, Supplier<String> page) {
    server.createContext(path, exchange -> {
      // A real service takes these from the traceparent header, or from its tracer.
      ThreadLocalRandom ids = ThreadLocalRandom.current();

      try (Scope endpoint = ENDPOINT.with(path);
           Scope trace = Labels.trace(ids.nextLong(), ids.nextLong(), ids.nextLong())) {
        respond(exchange, page.get());
      }
    });
  }

  private static void respond(HttpExchange exchange, String text) throws IOException {
    byte[] bytes = (text + "\n").getBytes(StandardCharsets.UTF_8);
    exchange.sendResponseHeaders(200, bytes.length);

    try (OutputStream body = exchange.getResponseBody()) {
      body.write(bytes);
    }
  }

  private String item() {
    return products.get(ThreadLocalRandom.current().nextInt(products.size()));
  }

  private String search() {
    int matches = 0;
    for (String product : products) {
      matches += product.toLowerCase(Locale.ROOT).contains("model 42") ? 1 : 0;
    }
    return matches + " matches";
  }

  private String login() {
    long id = ThreadLocalRandom.current().nextLong();
    sessions.put(id, new byte[8192]);
    return "session " + id;
  }

  private String checkout() {
    return "order " + ledger.append();
  }

  private static final class Ledger {
    private long orders;

    synchronized long append() {
      LockSupport.parkNanos(200_000); // Stands for a write to a disk.
      return ++orders;
    }
  }
}
