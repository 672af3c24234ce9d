package io.millrace.bundle;

import static io.millrace.bundle.Subject.Trait.CUT_BODY;
import static io.millrace.bundle.Subject.Trait.CUT_CONNECTION;
import static io.millrace.bundle.Subject.Trait.DELETES;
import static io.millrace.bundle.Subject.Trait.FILTER;
import static io.millrace.bundle.Subject.Trait.FLOOD;
import static io.millrace.bundle.Subject.Trait.LINGERS;
import static io.millrace.bundle.Subject.Trait.STALL;
import static io.millrace.bundle.Subject.Trait.STORED_FORMAT;
import static io.millrace.bundle.Subject.Trait.WEB_PAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.bundle.Subject.Kind;
import io.millrace.bundle.Subject.Trait;
import io.millrace.cdc.CdcSourceConnector;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.RunEnd;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Notices;
import io.millrace.converter.FastJsonConverter;
import io.millrace.source.api.ApiSourceConnector;
import io.millrace.source.database.DatabaseSourceConnector;
import io.millrace.source.file.FileSourceConnector;
import io.millrace.source.mongo.MongoCollectionSourceConnector;
import io.millrace.source.webhook.WebhookSourceConnector;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every source. Its task runs in this JVM, against a real other side. */
@Timeout(120)
class SourcePromisesIT {
  private static final long MEGABYTE = 1 << 20;
  private static final List<Kind<SourceSubject>> KINDS =
      List.of(
          new Kind<>(
              "API",
              new ApiSourceConnector(),
              SourceSubject.OfApi::new,
              CUT_CONNECTION,
              CUT_BODY,
              WEB_PAGE,
              STALL,
              FLOOD,
              STORED_FORMAT,
              DELETES,
              FILTER),
          new Kind<>(
              "webhooks",
              new WebhookSourceConnector(),
              WebhookSubject::new,
              CUT_CONNECTION,
              CUT_BODY,
              WEB_PAGE,
              STALL,
              FLOOD),
          new Kind<>(
              "PostgreSQL",
              new DatabaseSourceConnector(),
              () -> new SourceSubject.OfDatabase(Logged.POSTGRES.newDatabase()),
              CUT_CONNECTION,
              STALL,
              FLOOD,
              STORED_FORMAT,
              DELETES,
              FILTER),
          new Kind<>(
              "MariaDB",
              new DatabaseSourceConnector(),
              () -> new SourceSubject.OfDatabase(Logged.MARIADB.newDatabase()),
              LINGERS,
              CUT_CONNECTION,
              STALL,
              STORED_FORMAT,
              DELETES,
              FILTER),
          new Kind<>(
              "CDC's load",
              new CdcSourceConnector(),
              () -> new SourceSubject.OfLog(Logged.POSTGRES, true),
              CUT_CONNECTION,
              STALL,
              FLOOD),
          new Kind<>(
              "CDC of PostgreSQL",
              new CdcSourceConnector(),
              () -> new SourceSubject.OfLog(Logged.POSTGRES, false),
              LINGERS,
              CUT_CONNECTION,
              STALL,
              FLOOD,
              STORED_FORMAT),
          new Kind<>(
              "CDC of MariaDB",
              new CdcSourceConnector(),
              () -> new SourceSubject.OfLog(Logged.MARIADB, false),
              LINGERS,
              CUT_CONNECTION,
              STALL,
              STORED_FORMAT),
          new Kind<>(
              "MongoDB",
              new MongoCollectionSourceConnector(),
              SourceSubject.OfMongo::new,
              LINGERS,
              CUT_CONNECTION,
              STALL,
              FLOOD,
              STORED_FORMAT,
              DELETES,
              FILTER),
          new Kind<>(
              "a folder",
              new FileSourceConnector(),
              SourceSubject.OfFolder::new,
              CUT_BODY,
              WEB_PAGE,
              FLOOD,
              STORED_FORMAT,
              DELETES,
              FILTER),
          new Kind<>(
              "S3",
              new FileSourceConnector(),
              SourceSubject.OfS3::new,
              CUT_CONNECTION,
              CUT_BODY,
              WEB_PAGE,
              STALL,
              STORED_FORMAT,
              DELETES,
              FILTER));
  private static final String[] IMPATIENT = {"retry.attempts", "1", "timeout.ms", "2000"};

  private final List<Map<String, Object>> arrived = new ArrayList<>();
  @AutoClose private final FastJsonConverter converter = new FastJsonConverter();
  private Kind<SourceSubject> kind;
  private SourceSubject source;

  static List<Kind<SourceSubject>> all() {
    return KINDS;
  }

  static Stream<Arguments> faults() {
    return Subject.faults(KINDS);
  }

  static Stream<Arguments> faultsOfFullReads() {
    return Subject.faults(Subject.having(KINDS, DELETES).toList());
  }

  static Stream<Kind<SourceSubject>> stalling() {
    return Subject.having(KINDS, STALL);
  }

  static Stream<Kind<SourceSubject>> flooded() {
    return Subject.having(KINDS, FLOOD);
  }

  static Stream<Kind<SourceSubject>> storing() {
    return Subject.having(KINDS, STORED_FORMAT);
  }

  @AfterEach
  void stop() throws Exception {
    if (source != null) {
      source.driver.close();
      source.close();
    }
  }

  @Test
  void everySourceIsTriedWithAllThatItHas() {
    Subject.assertAllAreTried(SourceConnector.class, KINDS);
    Subject.assertAllAreTried(SourceConnector.class, flooded().toList());
    Subject.assertAllAreTried(SourceConnector.class, stalling().toList());
    for (Kind<SourceSubject> each : KINDS) {
      Set<String> settings = each.connector().config().names();
      assertThat(each.traits().contains(DELETES))
          .as(each.name())
          .isEqualTo(settings.contains("deletes.emit"));
      assertThat(each.traits().contains(FILTER))
          .as(each.name())
          .isEqualTo(settings.contains("filter"));
    }
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFailureIsNoEmptyResultAndMovesNoPosition(Kind<SourceSubject> kind, Trait fault)
      throws Exception {
    List<Map<String, Object>> rows = Rows.bulk(3000);
    use(kind, Subject.ITEMS, rows);
    source.suffer(fault);

    assertThat(failureOf(IMPATIENT)).isNotEmpty();

    source.mend();
    run();
    assertThat(Rows.ids(arrived)).isEqualTo(Rows.ids(rows));
  }

  @ParameterizedTest
  @MethodSource("faultsOfFullReads")
  void aFailureDeletesNothing(Kind<SourceSubject> kind, Trait fault) throws Exception {
    use(kind, Subject.ITEMS, Rows.bulk(3000));
    source.readWhole();
    source.settings.putAll(
        Map.of(
            "deletes.emit",
            "true",
            "deletes.max",
            "100%",
            "kafka.bootstrap.servers",
            Stack.BROKER.address()));
    run();
    source.suffer(fault);

    assertThat(failureOf(IMPATIENT)).isNotEmpty().doesNotContain("deleted");

    assertThat(arrived).as("a tombstone is a null").doesNotContainNull();
  }

  @ParameterizedTest
  @MethodSource("all")
  void valuesArriveExact(Kind<SourceSubject> kind) throws Exception {
    use(kind, Subject.ITEMS, List.of(Rows.exact()));

    run();

    assertThat(Rows.texts(arrived)).isEqualTo(Rows.texts(List.of(Rows.exact())));
  }

  @ParameterizedTest
  @MethodSource("all")
  void textStaysTextInNamesValuesAndFilters(Kind<SourceSubject> kind) throws Exception {
    List<Map<String, Object>> rows = Rows.awkward();
    use(kind, Rows.AWKWARD_NAME, rows);
    if (kind.traits().contains(FILTER)) {
      rows = rows.subList(0, rows.size() - 1);
      List<String> wanted = Rows.AWKWARD_TEXTS.subList(0, rows.size());
      source.settings.put(
          "filter",
          JsonWriter.text(Map.of("field", Rows.AWKWARD_NAME, "op", "in", "value", wanted)));
    }

    run();

    assertThat(Rows.texts(arrived)).isEqualTo(Rows.texts(rows));
  }

  @ParameterizedTest
  @MethodSource("stalling")
  void pollAndStopReturnWhileTheOtherSideStalls(Kind<SourceSubject> kind) throws Exception {
    use(kind, Subject.ITEMS, Rows.bulk(3000));
    source.suffer(STALL);
    start("timeout.ms", "600000");

    for (int idle = 0; idle < 2; ) {
      idle += !Subject.promptly(this::poll) && source.isStalled() ? 1 : 0;
    }

    source.assertStopsPromptly(source.driver, kind.traits().contains(LINGERS));
  }

  @ParameterizedTest
  @MethodSource("flooded")
  void memoryIsBoundedInBytesWhileKafkaConfirmsNothing(Kind<SourceSubject> kind) throws Exception {
    use(kind, Subject.ITEMS, Rows.bulk(30));
    source.multiply();
    long before = heap();
    start();

    long polled = 0;
    for (Instant last = Instant.MAX; last.isAfter(Instant.now().minusMillis(1500)); ) {
      SourceRecord record = source.driver.poll();
      if (record != null && !Notices.isNotice(record)) {
        polled += json(record).length;
        last = Instant.now();
      }
    }

    // The other side offers 300 MB.
    assertThat(polled / MEGABYTE).as("MB that Connect holds").isLessThan(100);
    assertThat((heap() - before) / MEGABYTE).as("MB that the task holds").isLessThan(100);
    source.assertStopsPromptly(source.driver, kind.traits().contains(LINGERS));
  }

  @ParameterizedTest
  @MethodSource("storing")
  void theOffsetOfALaterReleaseIsRefused(Kind<SourceSubject> kind) throws Exception {
    use(kind, Subject.ITEMS, List.of(Rows.exact()));
    run();
    source
        .driver
        .offsets()
        .forEach(
            (partition, offset) -> {
              Map<String, Object> later = new HashMap<>(offset);
              assertThat(later.put("version", 99L)).isEqualTo(1L);
              source.driver.store(partition, later);
            });

    assertThat(failureOf()).contains("has format 99");
  }

  private void use(Kind<SourceSubject> next, String place, List<Map<String, Object>> rows)
      throws Exception {
    converter.configure(Map.of("schemas.enable", "false"), false);
    kind = next;
    source = kind.maker().call();
    source.fill(place, rows);
  }

  private String start(String... settings) throws Exception {
    Map<String, String> config = source.config(settings);
    config.put(RunEnd.ID, UUID.randomUUID().toString());
    source.driver.start((SourceTask) kind.task(), config);
    source.started();
    return config.get(RunEnd.ID);
  }

  /** Starts a task, and takes all that it gives in one run. */
  private void run(String... settings) throws Exception {
    String run = start(settings);
    while (!source.hasEnded(run)) {
      poll();
    }
  }

  /** Why a run failed or counts as incomplete; empty if it passes for complete. */
  private String failureOf(String... settings) throws Exception {
    try {
      run(settings);
    } catch (ConnectException | CompletionException e) {
      return Redactor.NONE.describe(e);
    }
    return source.driver.offsets().values().stream()
        .flatMap(offset -> RunEnd.in(offset).stream())
        .map(RunEnd::message)
        .collect(joining());
  }

  private boolean poll() throws IOException, InterruptedException {
    SourceRecord record = source.driver.poll();
    if (record != null) {
      SourceRecord stored = source.driver.acknowledge(record);
      if (!Notices.isNotice(record)) {
        arrived.add(stored.value() == null ? null : Rows.parse(json(stored)));
      }
    }
    return record != null;
  }

  private byte[] json(SourceRecord record) {
    return converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
  }

  private static long heap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
