package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.task.TaskId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest extends ApiFixture {
  @Test
  void acceptsConnectsOwnSettings() {
    assertThat(
            errors(
                config(
                    LIST,
                    "tasks.max",
                    "2",
                    "transforms.a.type",
                    "x",
                    "errors.tolerance",
                    "none",
                    "topic.creation.default.partitions",
                    "1")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "auth.tokn | hunter2 | auth.tokn: unknown setting; did you mean 'auth.token'?",
        "params.store | x | did you mean 'param.store'?",
        "param.store | x | param.store: is not among the manifest's params",
        "endpoints | item | endpoints: unknown endpoint 'item'; did you mean 'items'?",
        "rate.limit | fast | rate.limit: 'fast' is not a rate",
        "base.url | https://ann:hunter2@shop.invalid | base.url: a base URL",
        "topic | my topic | topic: 'my topic' is not a topic's name",
        "poll.interval.ms | -1 | poll.interval.ms",
        "start | 30d | start: needs an endpoint that has a cursor",
        "schedule | 0 25 * * * | schedule: ",
        "schedule | 0 2 * * * | poll.interval.ms: does not go with a schedule",
        "filter | {field: a, op: like} | filter: line 1",
        "account.a.auth.token | hunter2 | account.a.auth.token: accounts does not list 'a'",
        "exactly.once.support | required | exactly.once.support: items cannot be read exactly once",
        "auth.token | hunter2 | auth.token: is set, but the manifest has no auth",
        "auth.token | ${env:TOKEN} | auth.token: the config provider 'env' gave no value",
        "adapter | hubspot | adapter: set either this",
        "adapter.set.auth.type | bearer | auth.token: is required",
        "adapter.set.auth | {type: bearer, token: hunter2} | auth.token: unknown key",
        "adapter.set.params.key | {secret: true, list: true} | a secret cannot be a list",
        "adapter.set.version | 2 | this release reads format 1, not 2",
        "adapter.set.defaults | {poll.intervall.ms: 5} | did you mean 'poll.interval.ms'?"
      })
  void aWrongSettingIsNamedAndNoSecretIs(String name, String value, String expected) {
    assertThat(errors(config(LIST, name, value)))
        .singleElement()
        .asString()
        .contains(expected)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "pagng: {} | endpoints.items.read.pagng (line 6): unknown key; did you mean 'paging'?",
        "paging: {type: pages} | paging.type (line 6): unknown value 'pages'; did you mean 'page'?",
        "paging: {type: page} | the request never uses $page",
        "paging: {type: token} | endpoints.items.read.paging.next: is required",
        "query: {p: '{{ $pge }}'} | unknown variable $pge; did you mean 'page'?",
        "query: {p: {{ $page }}} | must stand in quotes",
        "query: {since: '{{ $from }}'} | $from and $to need a cursor",
        "cursor: {field: '.at['} | not valid jq",
        "cursor: {field: .at, format: iso8061} | did you mean 'iso8601'?",
        "cursor: {field: .at, format: 'yyyy-mm-dd'} | nor a date pattern that reads what it writes",
        "cursor: {field: .at, lookback: 5} | cursor.lookback (line 6): '5' is not a duration",
        "parent: items | the parents go in a circle",
        "changes: {path: /events, records: .a} | changes (line 6): needs a cursor",
        "cursor: {field: .at, tiebreak: .id} | the request never uses $from",
        "body: {a: 1} | a GET has no body"
      })
  void aManifestErrorNamesItsPlace(String addition, String expected) {
    assertThat(errors(config(LIST.replace("}", ", " + addition + "}"))))
        .singleElement()
        .asString()
        .startsWith("adapter.manifest: ")
        .contains(expected);
  }

  @Test
  void endpointsAreSpreadOverTasks() {
    ApiSourceConnector connector = new ApiSourceConnector();
    connector.start(
        config(LIST, "adapter.set.endpoints.more.read", LIST, "endpoints", "items,more"));

    assertThat(connector.taskConfigs(5))
        .extracting(config -> TaskId.of(config).share(List.of("items", "more")))
        .containsExactly(List.of("items"), List.of("more"));
  }

  private static List<String> errors(Map<String, String> config) {
    return new ApiSourceConnector()
        .validate(config).configValues().stream()
            .flatMap(value -> value.errorMessages().stream())
            .toList();
  }
}
