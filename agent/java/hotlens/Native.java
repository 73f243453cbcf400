package hotlens;

import java.nio.ByteBuffer;

/** The agent's side of the API. It is in agent/binding/natives.cpp. */
final class Native {
  /** Changes whenever one of these methods or the layout of a label block does. */
  static final int PROTOCOL = 1;

  private Native() {}

  /** Binds the other methods, and returns the agent's protocol. */
  static native int bind();

  /** Takes the agent's option words, and returns its answer. JMH has it under this name too. */
  static native String execute0(String options);

  /** Returns -1 if there are too many keys. */
  static native int numberKey(String name);

  static native ByteBuffer
  openBlock(Thread current, boolean isVirtual, int capacity, ByteBuffer previous);

  static native void recordQueueTime(Class<?> task, long waitNanos);

  static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }
}
