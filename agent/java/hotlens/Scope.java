package hotlens;

/** While it is open, a thread has certain labels. */
public final class Scope implements AutoCloseable {
  private final LabelLog log;
  private final int depth;
  private final long serial;

  Scope(LabelLog log, int depth, long serial) {
    this.log = log;
    this.depth = depth;
    this.serial = serial;
  }

  /**
   * Gives the thread the labels back that it had when the scope was opened, and so also closes the
   * scopes that were opened since. A second call does nothing.
   *
   * @throws IllegalStateException on another thread than the one that opened it
   */
  @Override
  public void close() {
    log.close(depth, serial);
  }
}
