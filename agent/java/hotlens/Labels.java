package hotlens;

import java.util.Arrays;

/**
 * An immutable set of labels, which a thread takes on all at once.
 *
 * <pre>{@code
 * try (Scope scope = Labels.NONE.with(ENDPOINT, path).with(TENANT, tenant).open()) {
 *   handle(request);
 * }
 * }</pre>
 */
public final class Labels {
  public static final Labels NONE = new Labels(new char[0]);

  private final char[] units;

  private Labels(char[] units) {
    this.units = units;
  }

  /** Those of the current thread, to hand to another. */
  public static Labels current() {
    return new Labels(LabelLog.current().copy());
  }

  /**
   * Sets {@code trace_id} and {@code span_id} until the scope is closed. They are shown as 32 and
   * 16 hexadecimal digits, as in a W3C traceparent header.
   */
  public static Scope trace(long traceIdHigh, long traceIdLow, long spanId) {
    return LabelLog.current().openWithTrace(traceIdHigh, traceIdLow, spanId);
  }

  public Labels with(Label label, String value) {
    String fitted = Units.fit(value);
    char[] more = Arrays.copyOf(units, units.length + Units.sizeOf(fitted));
    Units.putText(more, units.length, label.key, fitted);
    return compacted(more);
  }

  /** See {@link #trace}. */
  public Labels withTrace(long traceIdHigh, long traceIdLow, long spanId) {
    char[] more = Arrays.copyOf(units, units.length + Units.TRACE_SIZE);
    Units.putTrace(more, units.length, traceIdHigh, traceIdLow, spanId);
    return compacted(more);
  }

  private static Labels compacted(char[] units) {
    int end = Units.compact(units, 0, units.length, 0);
    return new Labels(end == units.length ? units : Arrays.copyOf(units, end));
  }

  /** The value, or null. */
  public String get(Label label) {
    return Units.find(units, label.key);
  }

  /** Adds these labels to the current thread's until the scope is closed. */
  public Scope open() {
    return LabelLog.current().openWithAll(units, false);
  }

  /** Like {@link #open}, but hides all other labels of the thread. */
  public Scope openAlone() {
    return LabelLog.current().openWithAll(units, true);
  }
}
