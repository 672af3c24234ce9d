package io.millrace.bundle;

import static io.millrace.bundle.Subject.Trait.CUT_CONNECTION;
import static io.millrace.bundle.Subject.Trait.LINGERS;
import static io.millrace.bundle.Subject.Trait.STALL;
import static io.millrace.bundle.Subject.Trait.STORED_FORMAT;
import static io.millrace.bundle.Subject.Trait.WEB_PAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.bundle.Subject.Kind;
import io.millrace.bundle.Subject.Trait;
import io.millrace.sink.api.ApiSinkConnector;
import io.millrace.sink.database.DatabaseSinkConnector;
import io.millrace.sink.file.FileSinkConnector;
import io.millrace.sink.mongo.MongoCollectionSinkConnector;
import io.millrace.testing.SinkDriver;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every sink. Its task runs in this JVM, against a real other side. */
@Timeout(120)
class SinkPromisesIT {
  private static final List<Kind<SinkSubject>> KINDS =
      List.of(
          new Kind<>(
              "API",
              new ApiSinkConnector(),
              SinkSubject.OfApi::new,
              CUT_CONNECTION,
              WEB_PAGE,
              STORED_FORMAT),
          new Kind<>(
              "PostgreSQL",
              new DatabaseSinkConnector(),
              () -> new SinkSubject.OfDatabase(Logged.POSTGRES),
              CUT_CONNECTION,
              STORED_FORMAT),
          new Kind<>(
              "MariaDB",
              new DatabaseSinkConnector(),
              () -> new SinkSubject.OfDatabase(Logged.MARIADB),
              LINGERS,
              CUT_CONNECTION,
              STORED_FORMAT),
          new Kind<>(
              "MongoDB",
              new MongoCollectionSinkConnector(),
              SinkSubject.OfMongo::new,
              LINGERS,
              CUT_CONNECTION),
          new Kind<>(
              "S3",
              new FileSinkConnector(),
              SinkSubject.OfS3::new,
              CUT_CONNECTION,
              WEB_PAGE,
              STORED_FORMAT));
  private static final String TOPIC = SinkDriver.PARTITION.topic();

  private Kind<SinkSubject> kind;
  private SinkSubject sink;

  static List<Kind<SinkSubject>> all() {
    return KINDS;
  }

  static Stream<Arguments> faults() {
    return Subject.faults(KINDS);
  }

  static Stream<Kind<SinkSubject>> storing() {
    return Subject.having(KINDS, STORED_FORMAT);
  }

  @AfterEach
  void nothingIsRejected() throws Exception {
    if (sink != null) {
      sink.driver.close();
      sink.close();
      assertThat(sink.driver.deadLetters).isEmpty();
    }
  }

  @Test
  void everySinkIsTried() {
    Subject.assertAllAreTried(SinkConnector.class, KINDS);
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFailureIsNoSuccessAndMovesNoOffset(Kind<SinkSubject> kind, Trait fault) throws Exception {
    List<Map<String, Object>> rows = Rows.bulk(3000);
    List<SinkRecord> records = use(kind, Subject.ITEMS, rows);
    sink.suffer(fault);
    start("retry.attempts", "1", "timeout.ms", "2000");

    assertThatThrownBy(() -> sink.driver.deliver(records)).isInstanceOf(ConnectException.class);

    OffsetAndMetadata consumed = new OffsetAndMetadata(records.size());
    long committed =
        sink.driver
            .task()
            .preCommit(Map.of(SinkDriver.PARTITION, consumed))
            .get(SinkDriver.PARTITION)
            .offset();
    sink.mend();
    start();
    sink.driver.deliver(records.subList((int) committed, records.size()));
    assertThat(Rows.ids(sink.written())).isEqualTo(Rows.ids(rows));
  }

  @ParameterizedTest
  @MethodSource("all")
  void valuesArriveExact(Kind<SinkSubject> kind) throws Exception {
    assertArrive(kind, Subject.ITEMS, List.of(Rows.exact()));
  }

  @ParameterizedTest
  @MethodSource("all")
  void textStaysTextInNamesAndValues(Kind<SinkSubject> kind) throws Exception {
    assertArrive(kind, Rows.AWKWARD_NAME, Rows.awkward());
  }

  @ParameterizedTest
  @MethodSource("all")
  void putAndStopReturnAndMemoryIsBoundedInBytesWhileTheOtherSideStalls(Kind<SinkSubject> kind)
      throws Exception {
    List<Map<String, Object>> rows = Rows.bulk(30);
    List<SinkRecord> first = use(kind, Subject.ITEMS, rows);
    sink.suffer(STALL);
    start("timeout.ms", "600000");
    sink.driver.put(first);
    while (!sink.isStalled()) {
      Subject.promptly(() -> sink.driver.isPaused(TOPIC));
      Thread.sleep(10);
    }

    for (int megabytes = 3; !Subject.promptly(() -> sink.driver.isPaused(TOPIC)); megabytes += 3) {
      assertThat(megabytes).as("MB taken without pausing the consumer").isLessThan(64);
      sink.driver.put(records(rows));
    }

    assertThat(Subject.promptly(sink.driver::committable)).isLessThan(first.size());
    sink.assertStopsPromptly(sink.driver, kind.traits().contains(LINGERS));
  }

  @ParameterizedTest
  @MethodSource("storing")
  void whatALaterReleaseStoredIsRefused(Kind<SinkSubject> kind) throws Exception {
    List<SinkRecord> records = use(kind, Subject.ITEMS, List.of(Rows.exact()));
    start();
    sink.driver.deliver(records);
    sink.driver.close();
    sink.age();

    assertThatThrownBy(
            () -> {
              start();
              sink.driver.deliver(records(List.of(Rows.exact())));
            })
        .hasMessageContainingAll("99", "upgrade Millrace");
    assertThat(sink.written()).hasSize(1);
  }

  private void assertArrive(Kind<SinkSubject> kind, String place, List<Map<String, Object>> rows)
      throws Exception {
    List<SinkRecord> records = use(kind, place, rows);
    start();

    sink.driver.deliver(records);

    assertThat(Rows.texts(sink.written())).containsExactlyInAnyOrderElementsOf(Rows.texts(rows));
  }

  private List<SinkRecord> use(Kind<SinkSubject> next, String place, List<Map<String, Object>> rows)
      throws Exception {
    kind = next;
    sink = kind.maker().call();
    sink.prepare(place, rows.get(0));
    return records(rows);
  }

  private List<SinkRecord> records(List<Map<String, Object>> rows) {
    return rows.stream().map(row -> sink.driver.record(null, Rows.plain(row))).toList();
  }

  private void start(String... settings) throws ReflectiveOperationException {
    sink.driver.start((SinkTask) kind.task(), sink.config(settings));
  }
}
