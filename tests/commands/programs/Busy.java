import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Does what its arguments say, in order: spin SECONDS, serve (spin until standard input closes),
 * child (a JVM that gets the remaining arguments, while this one serves or spins), exit N or halt N.
 */
public class Busy {
    static volatile long sink;
    static volatile boolean isOpen = true;

    static void spin(double seconds) {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        while (isOpen && System.nanoTime() < end) {
            for (int i = 0; i < 100000; i++) sink += i;
        }
    }

    static void serve() throws Exception {
        new Thread(() -> spin(100)).start();
        System.out.println("ready " + ManagementFactory.getRuntimeMXBean().getName());
        while (System.in.read() >= 0) continue;
        isOpen = false;
    }

    static Process startChild(List<String> arguments) throws Exception {
        List<String> command = new ArrayList<>(Arrays.asList(
            System.getProperty("java.home") + File.separator + "bin/java",
            "-cp", System.getProperty("java.class.path"), "Busy"));
        command.addAll(arguments);
        return new ProcessBuilder(command).inheritIO().start();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i++) {
            switch (args[i]) {
                case "spin": spin(Double.parseDouble(args[++i])); break;
                case "serve": serve(); break;
                case "exit": System.exit(Integer.parseInt(args[++i])); break;
                case "halt": Runtime.getRuntime().halt(Integer.parseInt(args[++i])); break;
                case "child":
                    Process child = startChild(Arrays.asList(args).subList(i + 1, args.length));
                    while (child.isAlive()) spin(0.05);
                    return;
                default: throw new IllegalArgumentException(args[i]);
            }
        }
    }
}
