package hotlens;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;

/** Finds the agent and loads it, once. */
final class Library {
  private static final String FILE_NAME = "libhotlens.so";
  private static final String PATH_PROPERTY = "hotlens.library";

  /** Why the agent is not there. Null if it is. */
  static final String PROBLEM = load();

  static final boolean IS_LOADED = PROBLEM == null;

  private Library() {}

  private static String load() {
    if (!System.getProperty("os.name").equals("Linux")) {
      return "hotlens runs only on Linux";
    }

    try {
      if (!isBound() && !loadInstalled()) {
        System.load(extract().toString());
      }
      if (Native.bind() != Native.PROTOCOL) {
        throw new UnsatisfiedLinkError("the agent and hotlens.jar are of different releases");
      }
      return null;
    } catch (IOException | LinkageError | RuntimeException cause) {
      String problem = "cannot load " + FILE_NAME + " (-D" + PATH_PROPERTY + "=PATH names it): ";
      System.err.println("hotlens: labels are not recorded: " + problem + cause);
      return problem + cause;
    }
  }

  /** True at once if the JVM has the agent already. */
  private static boolean isBound() {
    try {
      Native.bind();
      return true;
    } catch (UnsatisfiedLinkError unbound) {
      return false;
    }
  }

  private static boolean loadInstalled() {
    try {
      Path path = findInstalled();
      if (path != null) {
        System.load(path.toString());
      }
    } catch (UnsatisfiedLinkError | URISyntaxException unusable) {
      // The JVM gives a file to one class loader only. A copy of it will do.
      return false;
    }
    return isBound();
  }

  private static Path findInstalled() throws URISyntaxException {
    String chosen = System.getProperty(PATH_PROPERTY);
    if (chosen != null) {
      return Paths.get(chosen).toAbsolutePath();
    }

    CodeSource jar = Library.class.getProtectionDomain().getCodeSource();
    boolean isFile =
        jar != null && jar.getLocation() != null && jar.getLocation().getProtocol().equals("file");
    return isFile ? Paths.get(jar.getLocation().toURI()).resolveSibling(FILE_NAME) : null;
  }

  private static InputStream openOriginal() throws IOException {
    String chosen = System.getProperty(PATH_PROPERTY);
    if (chosen != null) {
      return Files.newInputStream(Paths.get(chosen));
    }

    String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
    InputStream packed = Library.class.getResourceAsStream(architecture + "/" + FILE_NAME);
    if (packed == null) {
      throw new IOException("the jar has none for " + architecture);
    }
    return packed;
  }

  /** The copy stays while the JVM runs, since an attaching hotlens loads it by its path. */
  private static Path extract() throws IOException {
    try (InputStream original = openOriginal()) {
      Path folder = Files.createTempDirectory("hotlens-").toAbsolutePath();
      Path copy = folder.resolve(FILE_NAME);
      folder.toFile().deleteOnExit();
      copy.toFile().deleteOnExit();

      Files.copy(original, copy);
      return copy;
    }
  }
}
