import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Sends the shop requests over eight connections. Usage: Load PORT REQUESTS */
public final class Load {
  private static final int CONNECTIONS = 8;

  private final int port;
  private final String[] paths;
  private final AtomicLong requests = new AtomicLong();

  /** Each request is for one of the paths, at random. */
  Load(int port, String... paths) {
    this.port = port;
    this.paths = paths;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Load load = new Load(Integer.parseInt(arguments[0]), "/item", "/search", "/login", "/checkout");

    for (Thread client : load.start(Long.parseLong(arguments[1]))) {
      client.join();
    }
  }

  List<Thread> start(long total) {
    List<Thread> clients = new ArrayList<>();

    for (int count = 0; count < CONNECTIONS; count++) {
      clients.add(new Thread(() -> sendUntil(total)));
      clients.get(count).start();
    }
    return clients;
  }

  long requestsSoFar() {
    return requests.get();
  }

  /** Gives the shop half a minute to start. */
  private Socket connect() throws IOException {
    for (int attemptsLeft = 300;; attemptsLeft--) {
      try {
        return new Socket(InetAddress.getLoopbackAddress(), port);
      } catch (ConnectException refusal) {
        if (attemptsLeft == 0) {
          throw refusal;
        }
        LockSupport.parkNanos(100_000_000);
      }
    }
  }

  private void sendUntil(long total) {
    try (Socket socket = connect()) {
      BufferedReader input = new BufferedReader(
          new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));

      while (requests.incrementAndGet() <= total) {
        String path = paths[ThreadLocalRandom.current().nextInt(paths.length)];
        String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
        skipResponse(input);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The body is one line, after the empty one that ends the headers. */
  private static void skipResponse(BufferedReader input) throws IOException {
    String line;
    do {
      line = input.readLine();
    } while (line != null && !line.isEmpty());

    if (input.readLine() == null) {
      throw new IOException("the shop has closed the connection");
    }
  }
}
