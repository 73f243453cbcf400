package hotlens;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * The labels of one thread. A new label is appended and hides the older ones with its key, so
 * closing a scope only cuts the log back.
 */
final class LabelLog extends WeakReference<Thread> {
  private static final ThreadLocal<LabelLog> CURRENT = ThreadLocal.withInitial(LabelLog::find);

  // The common pool erases the thread-locals of its workers between tasks.
  private static final Map<Thread, LabelLog> OF_WORKERS =
      Collections.synchronizedMap(new WeakHashMap<>());

  // Quicker to reach than those. A place goes to the first thread that wants it, until that is
  // gone.
  private static final LabelLog[] BY_THREAD_ID = new LabelLog[1024];

  // The largest log holds two sets of all keys with the longest values.
  private static final int FIRST_CAPACITY = 96;
  private static final int LARGEST_CAPACITY = FIRST_CAPACITY << 9;
  private static final int MOST_SCOPES = 1 << 14;

  // An open scope is its serial number, and in the bits below that where its labels start.
  private static final int START_BITS = 16;

  // Empty until the first label, so that a thread that only reads costs the agent nothing.
  private char[] units = {};
  private LabelBlock block;
  private int end;

  private long[] scopes = new long[4];
  private int depth;
  private long lastSerial;
  private long lastForgottenSerial;

  private LabelLog() {
    super(Thread.currentThread());
  }

  private static LabelLog find() {
    Thread thread = Thread.currentThread();
    return thread instanceof ForkJoinWorkerThread
        ? OF_WORKERS.computeIfAbsent(thread, worker -> new LabelLog())
        : new LabelLog();
  }

  static LabelLog current() {
    Thread thread = Thread.currentThread();
    int place = (int) thread.getId() & BY_THREAD_ID.length - 1;
    LabelLog holder = BY_THREAD_ID[place];
    if (holder != null && holder.get() == thread) {
      return holder;
    }

    LabelLog log = CURRENT.get();
    if (holder == null || holder.get() == null) {
      BY_THREAD_ID[place] = log;
    }
    return log;
  }

  void set(int key, String value) {
    reserve(Units.sizeOf(value));
    show(Units.putText(units, end, key, value));
  }

  Scope openWith(int key, String value) {
    Scope scope = open(Units.sizeOf(value));
    show(Units.putText(units, end, key, value));
    return scope;
  }

  Scope openWithTrace(long traceIdHigh, long traceIdLow, long spanId) {
    Scope scope = open(Units.TRACE_SIZE);
    show(Units.putTrace(units, end, traceIdHigh, traceIdLow, spanId));
    return scope;
  }

  Scope openWithAll(char[] labels, boolean hidesOthers) {
    long hidden = hidesOthers ? Units.keysIn(units, end) : 0;
    Scope scope = open(Units.HEADER_SIZE * Long.bitCount(hidden) + labels.length);

    int start = end;
    for (; hidden != 0; hidden &= hidden - 1) {
      start = Units.putText(units, start, Long.numberOfTrailingZeros(hidden), "");
    }
    System.arraycopy(labels, 0, units, start, labels.length);

    if (block != null) {
      show(start + labels.length);
    }
    return scope;
  }

  void close(int scopeDepth, long serial) {
    if (Thread.currentThread() != get()) {
      throw new IllegalStateException(
          "a scope of " + get() + " cannot be closed by another "
          + "thread. Hand Labels.current() over, and open it there.");
    }

    if (scopeDepth < depth && scopes[scopeDepth] >>> START_BITS == serial) {
      cutBack(scopeDepth, startOf(scopeDepth));
    } else if (serial <= lastForgottenSerial) {
      cutBack(0, 0);
    }
  }

  /** The labels that are not hidden. */
  char[] copy() {
    char[] copy = Arrays.copyOf(units, end);
    int size = Units.compact(copy, 0, end, 0);
    return size == end ? copy : Arrays.copyOf(copy, size);
  }

  private int startOf(int scopeDepth) {
    return (char) scopes[scopeDepth];
  }

  private Scope open(int size) {
    reserve(size);
    if (depth == scopes.length) {
      makeRoomForScope();
    }

    scopes[depth] = ++lastSerial << START_BITS | end;
    return new Scope(this, depth++, lastSerial);
  }

  private void cutBack(int newDepth, int newEnd) {
    depth = newDepth;
    end = newEnd;
    if (block != null) {
      block.showUpTo(end);
    }
  }

  private void show(int newEnd) {
    block.append(units, end, newEnd);
    end = newEnd;
  }

  private void reserve(int size) {
    if (end + size > units.length) {
      makeRoom(size);
    }
  }

  /** Leaves most of the log free, so that the cost is spread over many labels. */
  private void makeRoom(int size) {
    compact();
    if (end + size > LARGEST_CAPACITY / 4 * 3) {
      forgetScopes();
      compact();
    }

    int capacity = Math.max(units.length, FIRST_CAPACITY);
    int wanted = block != null ? 8 * (end + size) : size;
    while (capacity < Math.min(wanted, LARGEST_CAPACITY)) {
      capacity *= 2;
    }

    if (capacity != units.length) {
      block = new LabelBlock(capacity, block);
      units = Arrays.copyOf(units, capacity);
    }
    block.replace(units, end);
  }

  /** Drops the labels that a later one of the same scope hides. */
  private void compact() {
    int start = 0;
    int kept = 0;

    for (int inner = 0; inner < depth; inner++) {
      int innerStart = startOf(inner);
      kept = Units.compact(units, start, innerStart, kept);
      scopes[inner] -= innerStart - kept;
      start = innerStart;
    }
    end = Units.compact(units, start, end, kept);
  }

  private void makeRoomForScope() {
    if (depth < MOST_SCOPES) {
      scopes = Arrays.copyOf(scopes, 2 * depth);
    } else {
      forgetScopes();
    }
  }

  /** Bounds the memory of scopes that are never closed. Closing one after all leaves no labels. */
  private void forgetScopes() {
    depth = 0;
    lastForgottenSerial = lastSerial;
  }
}
