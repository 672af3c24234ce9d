package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ChangesOnlyTest extends ApiFixture {
  private static final String PAGED =
      "{path: /items, query: {after: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: token, next: .next}}";
  private static final String[] DETECTING = {
    "changes.only",
    "true",
    "deletes.emit",
    "true",
    "deletes.max",
    "50%",
    "kafka.bootstrap.servers",
    "unused.invalid:1",
    "timeout.ms",
    "1000"
  };
  private static final String SECOND_PAGE = "{\"items\":[{\"id\":3},{\"id\":4}]}";

  @Test
  void sendsWhatDiffersFromTheLastFullRead() throws InterruptedException {
    api.answerInTurn(
        items("'next':'a'", 1, 2), items("", 3), items("'next':'a'", 1, 3), items("", 4));

    assertThat(run(PAGED)).containsExactly("1", "2", "3");
    assertThat(run(PAGED)).containsExactly("4", "-2");
  }

  @Test
  void aBodyThatIsCutOffOrStallsDeletesNothing() throws InterruptedException {
    Response first = items("'next':'a'", 1, 2);
    api.answerInTurn(
        first,
        Response.json(SECOND_PAGE),
        first,
        Response.half(SECOND_PAGE, Duration.ZERO),
        Response.half(SECOND_PAGE, Duration.ofSeconds(20)),
        Response.json(SECOND_PAGE));
    run(PAGED);

    assertThat(run(PAGED, "changes.only", "false")).containsExactly("1", "2", "3", "4");
    assertThat(api.requests()).hasSize(6);
  }

  @Test
  void neverAsksWhetherTheListHasChanged() throws InterruptedException {
    api.answer(request -> items("", 1).header("ETag", "\"v1\""));
    run(LIST, "changes.only", "false", "deletes.emit", "false", "deletes.max", "");

    assertThat(run(LIST)).containsExactly("1");
    assertThat(run(LIST)).isEmpty();
    assertThat(api.requests())
        .noneMatch(
            request ->
                request.headers().keySet().stream().anyMatch("If-None-Match"::equalsIgnoreCase));
  }

  @Test
  void whatARuleSkipsIsNotDeleted() throws InterruptedException {
    String skipping = "responses: [{when: '$status == 403', then: skip}]";
    Set<String> refused = ConcurrentHashMap.newKeySet();
    api.answer(
        request -> {
          String path = request.uri().getPath().replace("/api/v2", "");
          return refused.contains(path)
              ? Response.status(403, "{}")
              : path.equals("/items")
                  ? items("", 1, 2)
                  : items("", 10 * Long.parseLong(path.substring(7)));
        });
    Map<String, String> config =
        config(LIST, with("endpoints", "lines", "poll.interval.ms", "600000"));
    config.merge(
        "adapter.manifest",
        "\n  lines:\n    read: {path: '/items/{{ $parent.id }}', parent: items, records: '.items[]', id: .id}\n"
            + skipping,
        String::concat);
    worker.start(new ApiSourceTask(), config);
    assertThat(worker.runKeys()).containsExactly("10", "20");

    for (String path : List.of("/items/2", "/items")) {
      refused.add(path);
      worker.start(new ApiSourceTask(), config);

      assertThat(worker.run()).isEmpty();
      assertThat(worker.storedOffset()).containsEntry("run.outcome", "incomplete");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {path: /items, query: {since: '{{ $from }}'}, records: '.items[]', id: .id, cursor: {field: .at}} | deletes.emit: is for endpoints that are read whole
          {path: /items, records: '.items[]'}                                                             | items has no id
          """)
  void refusesAReadThatItCannotFollow(String read, String message) {
    assertThat(new ApiSourceConnector().validate(config(read, DETECTING)).configValues())
        .flatMap(ConfigValue::errorMessages)
        .singleElement()
        .asString()
        .contains(message);
  }

  @Test
  void anOffsetCannotBeMoved() {
    assertThatThrownBy(
            () ->
                new ApiSourceConnector()
                    .alterOffsets(
                        config(LIST, DETECTING),
                        Map.of(
                            Map.of("adapter", "shop", "endpoint", "items"), Map.of("version", 1L))))
        .hasMessageContaining("can only be reset");
  }

  private static String[] with(String... settings) {
    return Stream.concat(Stream.of(DETECTING), Stream.of(settings)).toArray(String[]::new);
  }

  private List<String> run(String read, String... settings) throws InterruptedException {
    startOnce(read, with(settings));
    return worker.run().stream()
        .map(record -> (record.value() == null ? "-" : "") + record.key())
        .toList();
  }
}
