package hotlens;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The copy of a thread's labels that samplers read: a LabelBlock of agent/labels/label_blocks.h.
 */
final class LabelBlock {
  private static final int HEADER_UNITS = 4;
  private static final int SECOND_LOG_BIT = 0x10000;
  private static final int ONE_CHANGE = 0x20000;

  private final int capacity;
  private final ByteBuffer bytes; // The agent takes the memory back once this is unreachable.
  private final IntBuffer state;
  private final CharBuffer units;

  // Java 8 has no fences. A store to this keeps the compiler from moving others past it.
  private final AtomicInteger fence = new AtomicInteger();

  private int logStart = HEADER_UNITS;
  private int upperState;

  /** It begins with the labels of {@code previous}, which may be null. */
  LabelBlock(int capacity, LabelBlock previous) {
    this.capacity = capacity;
    bytes = allocate(capacity, previous != null ? previous.bytes : null);
    state = bytes.order(ByteOrder.nativeOrder()).asIntBuffer();
    units = bytes.asCharBuffer();
  }

  private static ByteBuffer allocate(int capacity, ByteBuffer previous) {
    if (!Library.IS_LOADED) {
      return ByteBuffer.allocate(Character.BYTES * (HEADER_UNITS + 2 * capacity));
    }

    Thread current = Thread.currentThread();
    return Native.openBlock(current, Native.isVirtual(current), capacity, previous);
  }

  /** Shows {@code log} up to {@code end}. The part before {@code start} is shown already. */
  void append(char[] log, int start, int end) {
    units.position(logStart + start);
    units.put(log, start, end - start);
    showUpTo(end);
  }

  /** Shows a log that has changed anywhere. */
  void replace(char[] log, int end) {
    upperState ^= SECOND_LOG_BIT;
    logStart = HEADER_UNITS + ((upperState & SECOND_LOG_BIT) != 0 ? capacity : 0);
    append(log, 0, end);
  }

  void showUpTo(int end) {
    upperState += ONE_CHANGE;

    fence.lazySet(0);
    state.put(0, upperState | end);
    fence.lazySet(0);
  }
}
