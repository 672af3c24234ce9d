package io.millrace.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.FakeApi;
import io.millrace.testing.InTurn;
import io.millrace.testing.TcpProxy;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.connector.Task;
import org.junit.jupiter.params.provider.Arguments;

/**
 * A connector and its other side, as {@link SourcePromisesIT} and {@link SinkPromisesIT} try it.
 */
abstract class Subject implements AutoCloseable {
  static final String ID = "id";
  static final String ITEMS = "items";
  static final FakeApi.Response WEB_PAGE =
      FakeApi.Response.json("<!DOCTYPE html><html><body>Log in</body></html>")
          .header("Content-Type", "text/html");
  // Well inside what the suites send, and beyond any login.
  static final int FAULT_AFTER_BYTES = 1_500_000;
  // The promise is a second, and Debezium's stop gets four.
  private static final Duration DEADLINE = Duration.ofSeconds(10);

  final String name = "promise-" + UUID.randomUUID();
  final Map<String, String> settings =
      new HashMap<>(Map.of("name", name, "retry.backoff.ms", "20"));
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private TcpProxy proxy;

  /** What not every connector has, or not every other side can do. */
  enum Trait {
    CUT_CONNECTION,
    CUT_BODY,
    WEB_PAGE,
    STALL,
    /** Its driver cannot break off a stalled call, which then lasts until {@code timeout.ms}. */
    LINGERS,
    /** It is tried with more than fits the heap; one other side of each connector is. */
    FLOOD,
    /** It goes on from something that it has stored. */
    STORED_FORMAT,
    DELETES,
    FILTER
  }

  /** A subject's declaration, which starts no server. */
  record Kind<T extends Subject>(
      String name, Connector connector, Callable<T> maker, Set<Trait> traits) {
    Kind(String name, Connector connector, Callable<T> maker, Trait... traits) {
      this(name, connector, maker, Set.of(traits));
    }

    Task task() throws ReflectiveOperationException {
      return connector.taskClass().getConstructor().newInstance();
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static <T extends Subject> Stream<Kind<T>> having(List<Kind<T>> kinds, Trait trait) {
    return kinds.stream().filter(kind -> kind.traits.contains(trait));
  }

  static <T extends Subject> Stream<Arguments> faults(List<Kind<T>> kinds) {
    return Stream.of(Trait.CUT_CONNECTION, Trait.CUT_BODY, Trait.WEB_PAGE)
        .flatMap(fault -> having(kinds, fault).map(kind -> Arguments.of(kind, fault)));
  }

  /** An adapter's connector runs the task of the one for any API. */
  static void assertAllAreTried(Class<? extends Connector> listed, List<? extends Kind<?>> kinds) {
    List<Class<?>> tried =
        kinds.stream().<Class<?>>map(kind -> kind.connector().taskClass()).toList();
    assertThat(ServiceLoader.load(listed).stream().map(ServiceLoader.Provider::get))
        .filteredOn(connector -> connector.getClass().getName().startsWith("io.millrace."))
        .isNotEmpty()
        .allSatisfy(connector -> assertThat(tried).contains(connector.taskClass()));
  }

  static <T> T promptly(Callable<T> call) throws Exception {
    long start = System.nanoTime();
    T result = call.call();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(DEADLINE);
    return result;
  }

  /** Has the fault happen in the middle of the work, and last until {@link #mend}. */
  void suffer(Trait fault) throws Exception {
    if (fault == Trait.STALL) {
      proxy.stallAfter(FAULT_AFTER_BYTES);
    } else {
      assertThat(fault).isEqualTo(Trait.CUT_CONNECTION);
      proxy.cutAfter(FAULT_AFTER_BYTES);
    }
  }

  void mend() throws Exception {
    proxy.mend();
  }

  final boolean isStalled() {
    return proxy.hasGoneSilent();
  }

  /** The port at which the connector's connections to this one can be disturbed. */
  final int proxied(int port) throws IOException {
    proxy = own(new TcpProxy(port));
    return proxy.port();
  }

  final String proxied(String url) throws IOException {
    int port = URI.create(url).getPort();
    return url.replace(":" + port, ":" + proxied(port));
  }

  final <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  /** A server that has one answer to anything. */
  final String answering(FakeApi.Response answer) {
    FakeApi gateway = own(new FakeApi());
    gateway.answerInTurn(answer);
    return gateway.url();
  }

  final Map<String, String> config(String... more) {
    Map<String, String> config = new HashMap<>(settings);
    config.putAll(InTurn.map(more));
    return config;
  }

  final void assertStopsPromptly(AutoCloseable task, boolean lingers) throws Exception {
    promptly(
        () -> {
          task.close();
          return true;
        });

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              // Each time, since a driver may connect again to cancel its statement.
              if (lingers) {
                proxy.close();
              }
              assertThat(Thread.getAllStackTraces().keySet().stream().map(Thread::getName))
                  .filteredOn(thread -> thread.startsWith("millrace-" + name))
                  .isEmpty();
            });
  }

  @Override
  public final void close() throws Exception {
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }
}
