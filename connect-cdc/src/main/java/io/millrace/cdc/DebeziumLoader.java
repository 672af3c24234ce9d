package io.millrace.cdc;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Loads Debezium from the jars inside this plugin's own. In the plugin folder, Connect would offer
 * their connectors and transforms as plugins, in place of those that the user has installed.
 */
final class DebeziumLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** A class of this plugin that extends one of Debezium's, which only this loader sees. */
  static final String EXTENSION = "io.millrace.cdc.OneLagPerTransaction";

  private static @Nullable DebeziumLoader instance;

  private DebeziumLoader(URL[] jars) {
    super("millrace-debezium", jars, DebeziumLoader.class.getClassLoader());
  }

  /** Debezium finds its parts through the thread's loader, and its own threads inherit that. */
  static Scope enter() {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(instance());
    return () -> thread.setContextClassLoader(outer);
  }

  static <T> T create(String className, Class<T> type) {
    try (Scope scope = enter()) {
      return instance().loadClass(className).asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new ConnectException("Cannot load " + className, e);
    }
  }

  private static synchronized DebeziumLoader instance() {
    if (instance == null) {
      try {
        instance = new DebeziumLoader(unpack());
      } catch (IOException e) {
        throw new ConnectException("Cannot unpack Debezium into java.io.tmpdir: " + e);
      }
    }
    return instance;
  }

  private static URL[] unpack() throws IOException {
    Path folder = Files.createTempDirectory("millrace-debezium");
    folder.toFile().deleteOnExit();
    List<URL> jars = new ArrayList<>();
    for (String name : Resources.text(DebeziumLoader.class, "debezium/index.txt").split(",", -1)) {
      Path file = folder.resolve(Path.of(name).getFileName());
      file.toFile().deleteOnExit();
      try (InputStream jar = requireNonNull(DebeziumLoader.class.getResourceAsStream(name), name)) {
        Files.copy(jar, file);
      }
      jars.add(file.toUri().toURL());
    }
    return jars.toArray(URL[]::new);
  }

  // Its own jars come first, since another Debezium may be on the worker's class path.
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try {
        return name.equals(EXTENSION) ? defineExtension() : findClass(name);
      } catch (ClassNotFoundException notNested) {
        return getParent().loadClass(name);
      }
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : super.getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return name.startsWith("META-INF/services/io.debezium.")
        ? findResources(name)
        : super.getResources(name);
  }

  private Class<?> defineExtension() {
    String file = EXTENSION.replace('.', '/') + ".class";
    try (InputStream in = requireNonNull(getParent().getResourceAsStream(file), file)) {
      byte[] code = in.readAllBytes();
      return defineClass(EXTENSION, code, 0, code.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the thread its former loader back. */
  interface Scope extends AutoCloseable {
    @Override
    void close();
  }
}
