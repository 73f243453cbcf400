import hotlens.Label;
import hotlens.Profiler;
import hotlens.Scope;
import hotlens.Tasks;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * The `app.jar` of the docs: it has labels, allocates, keeps objects, waits in a queue and for a
 * lock. Its argument is a number of rounds. At the end it prints where its agent came from.
 */
public class App {
    static final Label ENDPOINT = Label.of("endpoint");
    static final Label TIER = Label.of("tier");
    static final Map<Integer, byte[]> CACHE = new HashMap<>();
    static final byte[][] KEPT = new byte[4096][];
    static volatile long sink;

    static long mix(long value) {
        for (int round = 0; round < 4; round++) {
            value += 0x7e3779b97f4a7c15L / (value | 3);
        }
        return value;
    }

    static synchronized void serve(String endpoint, String tier) {
        try (Scope outer = ENDPOINT.with(endpoint); Scope inner = TIER.with(tier)) {
            long sum = 0;
            for (int key = 0; key < 200000; key++) {
                sum = mix(CACHE.get((int) sum & 1023) == null ? key : sum);
                if (key % 65 == 0) CACHE.put(key & 1023, new byte[2048]);
            }
            sink = sum;
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        Executor pool = Tasks.wrap(threads);

        for (int round = args.length > 0 ? Integer.parseInt(args[0]) : 5; round > 0; round--) {
            pool.execute(() -> serve("/search", "free"));
            pool.execute(() -> serve("/cart", "paid"));
        }
        threads.shutdown();
        threads.awaitTermination(10, TimeUnit.MINUTES);
        Arrays.setAll(KEPT, index -> new byte[8192]);
        System.gc();

        Files.lines(Paths.get("/proc/self/maps"))
            .filter(line -> Profiler.isAvailable() && line.contains("libhotlens"))
            .map(line -> line.substring(line.indexOf('/')))
            .distinct()
            .forEach(System.out::println);
    }
}
