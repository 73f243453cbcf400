import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/**
 * Reads a recording with the JDK's own parser. For each pair of adjacent Java frames, prints the
 * count, the caller's class, name, descriptor, bytecode index and line, and the callee's name.
 */
public class PrintCalls {
    static boolean isJava(RecordedFrame frame) {
        return !frame.getType().equals("C++") && !frame.getType().equals("Kernel");
    }

    public static void main(String[] args) throws Exception {
        Map<String, Integer> counts = new TreeMap<>();

        try (RecordingFile file = new RecordingFile(Paths.get(args[0]))) {
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                if (event.getStackTrace() == null) continue;

                List<RecordedFrame> frames = event.getStackTrace().getFrames();
                for (int i = 1; i < frames.size(); i++) {
                    RecordedFrame caller = frames.get(i), callee = frames.get(i - 1);
                    if (!isJava(caller) || !isJava(callee)) continue;

                    RecordedMethod method = caller.getMethod();
                    counts.merge(String.join(" ", method.getType().getName(), method.getName(),
                        method.getDescriptor(), "" + caller.getBytecodeIndex(),
                        "" + caller.getLineNumber(), callee.getMethod().getName()), 1, Integer::sum);
                }
            }
        }
        counts.forEach((call, count) -> System.out.println(count + " " + call));
    }
}
