import hotlens.Label;
import hotlens.Labels;
import hotlens.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Does random things to a thread's labels, and compares them with a plain model after each. */
public final class LabelModel {
  private static final Label[] LABELS = new Label[12];

  private final Random random = new Random(1);
  private final List<Scope> open = new ArrayList<>();
  private final List<Scope> closed = new ArrayList<>();
  private final List<String[]> saved = new ArrayList<>();
  private String[] values = new String[LABELS.length];

  public static void main(String[] arguments) {
    Arrays.setAll(LABELS, index -> Label.of("key" + index));

    LabelModel model = new LabelModel();
    for (int step = 0; step < 100_000; step++) {
      model.change();
      model.compare(step);
    }

    refusesAnotherThread();
    survivesScopesThatAreNeverClosed();
  }

  private String anyValue() {
    char[] letters = new char[random.nextInt(random.nextBoolean() ? 4 : 257)];
    Arrays.fill(letters, (char) random.nextInt(0x10000));
    return letters.length > 0 ? new String(letters) : null;
  }

  private void change() {
    int key = random.nextInt(LABELS.length);
    int choice = random.nextInt(10);

    if (choice < 4) {
      values[key] = anyValue();
      LABELS[key].set(values[key]);
    } else if (choice < 6) {
      saved.add(values.clone());
      values[key] = anyValue();
      open.add(LABELS[key].with(values[key]));
    } else if (choice < 7) {
      openSeveral(random.nextBoolean());
    } else if (choice < 9 && !open.isEmpty()) {
      closeFrom(random.nextBoolean() ? open.size() - 1 : random.nextInt(open.size()));
    } else if (!closed.isEmpty()) {
      closed.get(random.nextInt(closed.size())).close();
    }
  }

  private void openSeveral(boolean isAlone) {
    saved.add(values);
    values = isAlone ? new String[LABELS.length] : values.clone();

    Labels labels = Labels.NONE;
    for (int count = random.nextInt(5); count > 0; count--) {
      int key = random.nextInt(LABELS.length);
      values[key] = anyValue();
      labels = labels.with(LABELS[key], values[key]);
    }
    open.add(isAlone ? labels.openAlone() : labels.open());
  }

  private void closeFrom(int depth) {
    open.get(depth).close();
    values = saved.get(depth);

    closed.addAll(open.subList(depth, open.size()));
    open.subList(depth, open.size()).clear();
    saved.subList(depth, saved.size()).clear();
  }

  private void compare(int step) {
    Labels labels = Labels.current();
    for (int key = 0; key < LABELS.length; key++) {
      expect(Objects.equals(labels.get(LABELS[key]), values[key]), "key " + key + " at " + step);
    }
  }

  private static void refusesAnotherThread() {
    Scope scope = LABELS[0].with("mine");
    boolean isRefused =
        CompletableFuture.runAsync(scope::close).handle((none, error) -> error != null).join();
    expect(isRefused && LABELS[0].get().equals("mine"), "another thread closed the scope");
  }

  private static void survivesScopesThatAreNeverClosed() {
    Scope first = LABELS[1].with("first");
    for (int number = 0; number < 1_000_000; number++) {
      LABELS[0].with("request " + number);
    }
    expect(LABELS[0].get().equals("request 999999") && LABELS[1].get().equals("first"), "lost");

    first.close();
    expect(LABELS[0].get() == null && LABELS[1].get() == null, "labels of closed scopes");
  }

  private static void expect(boolean condition, String failure) {
    if (!condition) {
      throw new AssertionError(failure);
    }
  }
}
