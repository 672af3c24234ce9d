package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.adapter.Manifests;
import io.millrace.common.secret.Redactor;
import io.millrace.common.value.Fingerprint;
import io.millrace.source.api.sweep.Ahead;
import io.millrace.source.task.Item;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the real engine against APIs of every kind while they change. {@code -Dhistories=10000} is
 * the long form, and {@code -Dhistory=N} repeats one.
 */
class SimulationTest {
  @Test
  void noRecordsLatestVersionIsMissing() throws InterruptedException {
    int first = Integer.getInteger("history", 0);
    int count = Integer.getInteger("histories", System.getProperty("history") == null ? 600 : 1);
    List<String> losses = new ArrayList<>();
    int gaps = 0;
    for (int seed = first; seed < first + count; seed++) {
      History history = new History(seed);
      try {
        history.play();
      } catch (AssertionError | ConnectException e) {
        losses.add(
            "history "
                + seed
                + " "
                + history.facts
                + ": "
                + Redactor.NONE.describe(e).replaceAll("\\s+", " "));
      }
      gaps += history.hadGap ? 1 : 0;
    }

    System.out.printf("%d histories: %d failed, %d reported a gap%n", count, losses.size(), gaps);
    assertThat(losses.stream().limit(20)).as("%d failed", losses.size()).isEmpty();
    assertThat(gaps).as("histories excused by a reported gap").isLessThanOrEqualTo(1 + count / 20);
  }

  /**
   * Changes of one moment in two passes; a late change behind a later one; short pages at a cap.
   */
  @ParameterizedTest
  @ValueSource(ints = {1255, 3433, 907})
  void theRarestHistoriesEndRight(int seed) throws InterruptedException {
    new History(seed).play();
  }

  private static final class History implements Reader.Pages {
    private final Random random;
    private final Facts facts;
    private final ModelApi api;
    private final Feed feed;
    private final long skew;
    private final Map<String, Object> topic = new HashMap<>();
    private final List<Position> offsets = new ArrayList<>(List.of(Position.START));
    private Set<Object> deliveredInRun = new HashSet<>();
    private Reader reader;
    private int resumedFrom;
    private boolean hadGap;
    private boolean wasUnsettled;

    History(int seed) {
      random = new Random(Fingerprint.of(seed, 0));
      facts = Facts.draw(random);
      api = new ModelApi(facts, random);
      skew = random.nextBoolean() ? 0 : random.nextInt(600_000) - 300_000;
      Map<String, String> settings = new HashMap<>(Map.of("adapter.manifest", facts.manifest()));
      if (facts.hasMaxWindow() && !facts.isLog()) {
        settings.put("start", Instant.ofEpochMilli(ModelApi.EPOCH - 86_400_000).toString());
      }
      feed = Feed.of(Manifests.of(settings), "items", "", settings);
    }

    void play() throws InterruptedException {
      api.churn = random.nextDouble() * 0.3;
      api.faults = random.nextBoolean() ? 0 : 0.02;
      restart(false);
      for (int i = 0; i < 4; i++) {
        run();
        api.tick(random.nextInt(60_000));
      }
      api.churn = 0;
      api.faults = 0;
      api.tick(600_000);
      run();
      run();
      if (facts.tiebreak()) {
        assertThat(hadGap).as("a gap, although there is a keyset").isFalse();
      }
      if (!hadGap) {
        api.current.forEach(
            (id, version) ->
                assertThat(topic.get(id.toString()))
                    .as("the revision of record %d", id)
                    .isEqualTo(version.revision()));
      }
      if (facts.isLog() && !hadGap) {
        assertThat(topic.keySet().stream().filter(id -> !api.current.containsKey(Long.valueOf(id))))
            .as("deleted records")
            .isEmpty();
      }
    }

    private void run() throws InterruptedException {
      Position from = offsets.get(offsets.size() - 1);
      Set<ModelApi.Version> before = new HashSet<>(api.current.values());
      deliveredInRun = new HashSet<>();
      wasUnsettled = false;
      try {
        reader.read(from, this);
      } catch (ConnectException e) {
        if (!(e.getCause() instanceof ModelApi.Fault)) {
          throw e;
        }
        restart(true);
        return;
      }
      // A later full read would heal any loss, so each has to be judged alone.
      if (facts.isFull() && from.values().isEmpty() && !wasUnsettled) {
        before.retainAll(api.current.values());
        before.forEach(
            version ->
                assertThat(deliveredInRun).as("a full read").contains(Long.toString(version.id())));
      }
      if (random.nextInt(4) == 0 && api.churn > 0) {
        restart(random.nextBoolean());
      }
    }

    /** A new task, from the last offset or from any before it. What is in the topic stays. */
    private void restart(boolean fromAnyOffset) {
      if (fromAnyOffset) {
        // With no offset at all, nothing could know of a record that was loaded and deleted since.
        int least = facts.isLog() ? Math.min(Math.max(2, resumedFrom), offsets.size()) : 1;
        offsets
            .subList(Math.max(least, 1 + random.nextInt(offsets.size())), offsets.size())
            .clear();
      }
      // A stored offset never goes back; for a log, replaying half of it twice would show that.
      resumedFrom = offsets.size();
      Clock clock =
          new Clock() {
            @Override
            public Instant instant() {
              return Instant.ofEpochMilli(api.now + skew);
            }

            @Override
            public ZoneId getZone() {
              return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
              return this;
            }
          };
      // Work that is started early runs at once, or not until it is needed.
      Ahead ahead =
          new Ahead(
              work -> {
                if (random.nextBoolean()) {
                  work.run();
                }
              },
              1 + random.nextInt(8),
              Ahead.NEVER.share());
      reader =
          new ApiReader(
              feed,
              new Plan(feed, api, Optional.empty(), ahead, clock, Redactor.NONE),
              false,
              () -> {});
    }

    @Override
    public void accept(Page page) {
      for (Item item : page.items()) {
        assertThat(item.problem()).isNull();
        deliveredInRun.add(item.key().value());
        topic.compute(
            (String) item.key().value(),
            (id, old) ->
                item.value().value() instanceof Map<?, ?> record ? record.get("revision") : null);
      }
      assertThat(page.position().values().toString()).hasSizeLessThan(16_000);
      offsets.add(page.position());
    }

    @Override
    public void gap(String what) {
      hadGap = true;
    }

    @Override
    public void unsettled(String what) {
      wasUnsettled = true;
    }
  }
}
