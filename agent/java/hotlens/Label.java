package hotlens;

import java.util.HashMap;
import java.util.Map;

/**
 * A key under which a thread says what it is working on. Every sample of the thread carries the
 * value.
 *
 * <pre>{@code
 * static final Label ENDPOINT = Label.of("endpoint");
 *
 * try (Scope scope = ENDPOINT.with(request.path())) {
 *   handle(request);
 * }
 * }</pre>
 *
 * <p>A null or empty value stands for none. One of more than 256 characters is cut, and ends in an
 * ellipsis.
 */
public final class Label {
  private static final Map<String, Label> BY_NAME = new HashMap<>();

  public static final Label TRACE_ID = of("trace_id");
  public static final Label SPAN_ID = of("span_id");

  private final String name;
  final int key;

  private Label(String name, int key) {
    this.name = name;
    this.key = key;
  }

  /**
   * The label with this name. Keep it in a constant: a JVM can have 64.
   *
   * @throws IllegalArgumentException if the name is empty, holds an equals sign or is one too many
   */
  public static synchronized Label of(String name) {
    return BY_NAME.computeIfAbsent(name, Label::create);
  }

  private static Label create(String name) {
    if (name.isEmpty() || name.contains("=")) {
      throw new IllegalArgumentException("a label needs a name without '=', not '" + name + "'");
    }

    int key = Library.IS_LOADED ? Native.numberKey(name) : BY_NAME.size();
    if (key < 0 || key >= Units.MOST_KEYS) {
      throw new IllegalArgumentException(
          "no room for the label '" + name + "': a JVM can have " + Units.MOST_KEYS
          + ". Put what varies into the value.");
    }
    return new Label(name, key);
  }

  public String name() {
    return name;
  }

  /** Gives the current thread this value until the scope is closed. */
  public Scope with(String value) {
    return LabelLog.current().openWith(key, Units.fit(value));
  }

  /** Gives the current thread this value until it is replaced, or the enclosing scope is closed. */
  public void set(String value) {
    LabelLog.current().set(key, Units.fit(value));
  }

  public void remove() {
    set(null);
  }

  /** The current thread's value, or null. */
  public String get() {
    return Labels.current().get(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
