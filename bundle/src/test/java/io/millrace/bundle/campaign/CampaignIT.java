package io.millrace.bundle.campaign;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.Platform;
import io.millrace.testing.Servers;
import io.millrace.testing.TcpProxy;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.source.SourceConnector;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs every source and sink on two workers under load and faults, and then compares what was
 * written with what arrived. The seed fixes the faults, their order, length and victims; it cannot
 * fix what is in flight when they strike. Logs and the workers' last threads stay in
 * target/campaign.
 */
class CampaignIT {
  private static final int FAULTS = Integer.getInteger("campaign.faults", Fault.values().length);
  private static final long SEED = Long.getLong("campaign.seed", 1);

  private final List<Flow> flows = new ArrayList<>();
  private World world;
  private Cluster cluster;
  private Sinks sinks;

  @AfterEach
  void endTheWorld() throws Exception {
    try (World ending = world) {
      for (int i = 0; cluster != null && i < cluster.workers().size(); i++) {
        Leaks.dumpThreads(cluster.workers().get(i), ending.folder.resolve("threads-" + i + ".txt"));
      }
    }
  }

  @ParameterizedTest(name = "exactly-once workers: {0}")
  @ValueSource(booleans = {false, true})
  @Timeout(value = 6, unit = TimeUnit.HOURS)
  void nothingIsLostRepeatedReorderedOrLeaked(boolean isExactlyOnce) throws Exception {
    Platform.SELECTED.assumeDistributed("cluster");
    world =
        new World(
            Path.of("target/campaign", isExactlyOnce ? "exactly-once" : "ordinary")
                .toAbsolutePath());
    Servers.untilExit(world).start();
    cluster = new Cluster(world, isExactlyOnce);
    Leaks leaks = new Leaks(cluster.workers().get(0), world.folder);
    sinks = new Sinks(world);
    flows.addAll(new Sources(world, isExactlyOnce).all());
    flows.addAll(sinks.all());
    assertThat(flows.stream().map(flow -> flow.config().get("connector.class")))
        .containsAll(connectors());
    flows.forEach(flow -> cluster.workers().get(0).deploy(flow.name(), flow.config()));
    List<Feed> feeds = flows.stream().map(Flow::feed).distinct().toList();
    // A change from before CDC has begun would rightly be missing from its load.
    eventually()
        .until(
            () ->
                Stream.of("postgres-cdc", "mysql-cdc")
                    .noneMatch(name -> cluster.workers().get(0).offset(name).isMissingNode()));
    feeds.forEach(Feed::start);
    awaitProgress();

    Map<Fault, Integer> struck = strike(new Random(2 * SEED + (isExactlyOnce ? 1 : 0)));

    for (Feed feed : feeds) {
      feed.stop();
    }
    eventually().untilAsserted(this::assertNoBreach);
    flows.forEach(flow -> cluster.call("DELETE", "/connectors/" + flow.name(), null));
    Set<Integer> ports = world.proxies().stream().map(TcpProxy::port).collect(toSet());
    await()
        .atMost(Duration.ofSeconds(100))
        .pollInterval(Duration.ofSeconds(2))
        .ignoreException(NoSuchFileException.class)
        .untilAsserted(() -> assertThat(leaks.find(ports)).isEmpty());
    assertNoBreach();
    report(struck);
  }

  /** In rounds that have each kind of fault once. */
  private Map<Fault, Integer> strike(Random random) throws IOException, InterruptedException {
    Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
    List<Fault> round = new ArrayList<>();
    for (int count = 0; count < FAULTS; count++) {
      if (round.isEmpty()) {
        round.addAll(List.of(Fault.values()));
        Collections.shuffle(round, random);
        round.removeIf(fault -> fault == Fault.FILL_DISK && !world.quota.canFill());
      }
      Fault fault = round.remove(0);
      // The first worker lives through the second half, so that what it leaks adds up.
      Worker worker = cluster.workers().get(count < FAULTS / 2 ? random.nextInt(2) : 1);
      List<Flow> some = flows.stream().filter(flow -> random.nextInt(3) == 0).toList();
      System.out.printf("%tT fault %d: %s%n", LocalTime.now(ZoneOffset.UTC), count + 1, fault);
      fault.strike(new Fault.Targets(world, cluster, worker, some), random);
      struck.merge(fault, 1, Integer::sum);
      // Most faults strike a cluster that is still recovering from the one before.
      if (round.isEmpty() || random.nextInt(4) == 0) {
        awaitProgress();
      } else {
        cluster.tend();
        Thread.sleep(random.nextInt(2000));
      }
    }
    return struck;
  }

  /** Until each connector has delivered a change that is made from now on. */
  private void awaitProgress() {
    Map<String, Long> marks = new HashMap<>();
    flows.forEach(flow -> marks.put(flow.name(), flow.feed().written()));
    List<Flow> behind = new ArrayList<>(flows);
    eventually()
        .untilAsserted(
            () -> {
              behind.removeIf(
                  flow ->
                      flow.arrivals().get().stream()
                          .anyMatch(change -> change >= marks.get(flow.name())));
              assertThat(behind.stream().map(Flow::name)).as("without progress").isEmpty();
            });
  }

  private ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .atMost(World.PATIENCE)
        .pollInterval(Duration.ofSeconds(2))
        .failFast(
            () -> {
              cluster.tend();
              return false;
            });
  }

  private void assertNoBreach() {
    List<String> breaches = new ArrayList<>();
    for (Flow flow : flows) {
      List<String> own = new ArrayList<>(flow.breaches());
      if (flow.config().containsKey("topics")) {
        own.addAll(sinks.breachesOfQueue(flow));
      }
      if (!own.isEmpty()) {
        breaches.add(flow.name() + " has " + own.size() + ": " + own.stream().limit(5).toList());
      }
    }
    assertThat(breaches).isEmpty();
  }

  private void report(Map<Fault, Integer> struck) {
    System.out.printf(
        "Seed %d: %s%nRestarted after a failure in Connect: %s%n",
        SEED, struck, cluster.restarts());
    for (Flow flow : flows) {
      List<Long> arrived = flow.arrivals().get();
      System.out.printf(
          "%s (%s): %d changes, %d repeats%n",
          flow.name(),
          flow.delivery(),
          flow.feed().written(),
          arrived.size() - Set.copyOf(arrived).size());
    }
  }

  /** Those that are not the API connectors under an adapter's name. */
  private static List<String> connectors() {
    return Stream.of(SourceConnector.class, SinkConnector.class)
        .flatMap(kind -> ServiceLoader.load(kind).stream())
        .map(ServiceLoader.Provider::type)
        .filter(
            type ->
                type.getName().startsWith("io.millrace.")
                    && !type.getPackageName().endsWith(".api"))
        .map(Class::getSimpleName)
        .toList();
  }
}
