package hotlens;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/**
 * Lets a task keep its labels on the way to another thread, and records how long it waited there as
 * the event {@code queue}.
 */
public final class Tasks {
  private Tasks() {}

  /** Wraps each task as it is handed to the executor. */
  public static Executor wrap(Executor executor) {
    return task -> executor.execute(wrap(task));
  }

  /** Call it right before the task is queued: the wait counts from here to the first run. */
  public static Runnable wrap(Runnable task) {
    Ticket ticket = new Ticket(task.getClass());

    return () -> {
      Scope scope = ticket.redeem();
      try {
        task.run();
      } finally {
        scope.close();
      }
    };
  }

  /** Like {@link #wrap(Runnable)}. */
  public static <Value> Callable<Value> wrapCallable(Callable<Value> task) {
    Ticket ticket = new Ticket(task.getClass());

    return () -> {
      Scope scope = ticket.redeem();
      try {
        return task.call();
      } finally {
        scope.close();
      }
    };
  }

  /** For a queue of your own: records a wait that ends now, with the current thread's labels. */
  public static void recordQueueTime(Class<?> task, long waitNanos) {
    if (Library.IS_LOADED && waitNanos > 0) {
      Native.recordQueueTime(Objects.requireNonNull(task), waitNanos);
    }
  }

  private static final class Ticket {
    private final Class<?> task;
    private final Labels labels = Labels.current();
    private final long queuedNanos = System.nanoTime();
    private boolean hasRun;

    Ticket(Class<?> task) {
      this.task = task;
    }

    Scope redeem() {
      long waitNanos = hasRun ? 0 : System.nanoTime() - queuedNanos;
      hasRun = true;

      Scope scope = labels.openAlone();
      recordQueueTime(task, waitNanos);
      return scope;
    }
  }
}
