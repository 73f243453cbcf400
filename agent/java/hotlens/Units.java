package hotlens;

import java.util.Arrays;

/** Writes and reads a row of labels in the form that agent/labels/label_set.h describes. */
final class Units {
  static final int MOST_KEYS = 64;
  static final int HEADER_SIZE = 2;
  static final int TRACE_SIZE = 2 * HEADER_SIZE + 12;

  private static final int NUMBER_FLAG = 0x100;
  private static final int LONGEST_VALUE = 256;

  private Units() {}

  static String fit(String value) {
    if (value == null) {
      return "";
    }
    return value.length() <= LONGEST_VALUE ? value : cut(value);
  }

  private static String cut(String value) {
    int end = LONGEST_VALUE - 1;
    boolean splitsPair = Character.isHighSurrogate(value.charAt(end - 1));
    return value.substring(0, splitsPair ? end - 1 : end) + '\u2026';
  }

  static int sizeOf(String value) {
    return HEADER_SIZE + value.length();
  }

  /** Like the next, it returns the end of what it wrote. */
  static int putText(char[] units, int start, int key, String value) {
    units[start] = (char) key;
    units[start + 1] = (char) value.length();
    value.getChars(0, value.length(), units, start + HEADER_SIZE);
    return start + sizeOf(value);
  }

  static int putTrace(char[] units, int start, long traceIdHigh, long traceIdLow, long spanId) {
    int end = putNumberHeader(units, start, Label.TRACE_ID, 8);
    end = putLong(units, putLong(units, end, traceIdHigh), traceIdLow);
    return putLong(units, putNumberHeader(units, end, Label.SPAN_ID, 4), spanId);
  }

  private static int putNumberHeader(char[] units, int start, Label label, int size) {
    units[start] = (char) (label.key | NUMBER_FLAG);
    units[start + 1] = (char) size;
    return start + HEADER_SIZE;
  }

  private static int putLong(char[] units, int start, long value) {
    units[start] = (char) (value >>> 48);
    units[start + 1] = (char) (value >>> 32);
    units[start + 2] = (char) (value >>> 16);
    units[start + 3] = (char) value;
    return start + 4;
  }

  private static int keyAt(char[] units, int start) {
    return units[start] % MOST_KEYS;
  }

  private static int next(char[] units, int start) {
    return start + HEADER_SIZE + units[start + 1];
  }

  /** One bit for each key that occurs. */
  static long keysIn(char[] units, int end) {
    long keys = 0;
    for (int start = 0; start < end; start = next(units, start)) {
      keys |= 1L << keyAt(units, start);
    }
    return keys;
  }

  /** Moves the labels that no later one hides down to {@code target}, and returns their new end. */
  static int compact(char[] units, int first, int end, int target) {
    if (!hasRepeatedKey(units, first, end)) {
      System.arraycopy(units, first, units, target, end - first);
      return target + end - first;
    }

    int[] latest = new int[MOST_KEYS];
    long keys = 0;
    for (int start = first; start < end; start = next(units, start)) {
      latest[keyAt(units, start)] = start;
      keys |= 1L << keyAt(units, start);
    }

    int count = 0;
    for (; keys != 0; keys &= keys - 1) {
      latest[count++] = latest[Long.numberOfTrailingZeros(keys)];
    }
    Arrays.sort(latest, 0, count);

    int kept = target;
    for (int index = 0; index < count; index++) {
      int size = next(units, latest[index]) - latest[index];
      System.arraycopy(units, latest[index], units, kept, size);
      kept += size;
    }
    return kept;
  }

  private static boolean hasRepeatedKey(char[] units, int first, int end) {
    long keys = 0;

    for (int start = first; start < end; start = next(units, start)) {
      long key = 1L << keyAt(units, start);
      if ((keys & key) != 0) {
        return true;
      }
      keys |= key;
    }
    return false;
  }

  /** The value in a compacted row, or null. */
  static String find(char[] units, int key) {
    for (int start = 0; start < units.length; start = next(units, start)) {
      if (keyAt(units, start) == key && units[start + 1] != 0) {
        String value = new String(units, start + HEADER_SIZE, units[start + 1]);
        return (units[start] & NUMBER_FLAG) != 0 ? inHexadecimal(value) : value;
      }
    }
    return null;
  }

  private static String inHexadecimal(String units) {
    StringBuilder digits = new StringBuilder();
    units.chars().forEach(unit -> digits.append(String.format("%04x", unit)));
    return digits.toString();
  }
}
