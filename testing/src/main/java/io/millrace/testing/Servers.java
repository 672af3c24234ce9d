package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What every server starter needs. */
public final class Servers {
  public static final String LOOPBACK = "127.0.0.1";

  // A port stays free until its server binds it, so the system may offer it again.
  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  private Servers() {}

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return GIVEN.add(socket.getLocalPort()) ? socket.getLocalPort() : freePort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What to throw for want of a server: it skips the test, or with {@code CI=true} fails it. */
  public static RuntimeException unavailable(String reason) {
    if ("true".equals(System.getenv("CI"))) {
      return new IllegalStateException(reason);
    }
    return new TestAbortedException(reason);
  }

  /** Closes a server that tests share when their JVM ends. */
  public static <T extends Server> T untilExit(T server) {
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    return server;
  }

  public static void deleteTree(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Something that runs until it is closed. */
  public interface Server extends AutoCloseable {
    @Override
    void close();
  }
}
