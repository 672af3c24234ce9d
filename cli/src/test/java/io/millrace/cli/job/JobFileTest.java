package io.millrace.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.millrace.common.secret.Redactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
  private static final String LINK =
      """
      name: people
      source: {connector.class: HubSpotSourceConnector, fields: [email, phone], auth.token: 007}
      mapping: {id: id, mail: {from: email, steps: [trim]}}
      key: id
      destination: {connector.class: DatabaseSinkConnector, auto.create: true}
      """;

  @TempDir Path folder;

  @Test
  void aLinkBecomesASourceAndASinkThatMaps() throws IOException {
    Job job = read(LINK.getBytes(UTF_8));

    assertThat(job.sources().get(0).config())
        .contains(
            entry("connector.class", "io.millrace.source.api.HubSpotSourceConnector"),
            entry("topic", "people"),
            entry("fields", "email,phone"),
            entry("auth.token", "007"))
        .doesNotContainKey("transforms");
    assertThat(job.sinks().get(0).config())
        .contains(
            entry("topics", "people"),
            entry("transforms.mapping.key", "id"),
            entry(
                "transforms.mapping.fields",
                "{\"id\":\"id\",\"mail\":{\"from\":\"email\",\"steps\":[\"trim\"]}}"));
  }

  @Test
  void aWebhooksSenderIsNotKeptWaitingForAFullerBatch() throws IOException {
    Job polling = read(LINK.getBytes(UTF_8));
    Job pushed = read(LINK.replace("HubSpotSource", "WebhookSource").getBytes(UTF_8));

    assertThat(polling.sources().get(0).config())
        .containsEntry("producer.override.linger.ms", "20");
    assertThat(pushed.sources().get(0).config()).containsEntry("producer.override.linger.ms", "0");
  }

  @Test
  void eitherEndMayBeATopic() throws IOException {
    Job toTopic =
        read(LINK.replaceAll("destination:.*", "destination: {topic: leads}").getBytes(UTF_8));
    Job fromTopic = read(LINK.replaceAll("source:.*", "source: {topic: leads}").getBytes(UTF_8));

    assertThat(toTopic.connectors())
        .singleElement()
        .satisfies(
            source ->
                assertThat(source.config())
                    .contains(entry("topic", "leads"), entry("transforms", "mapping")));
    assertThat(fromTopic.connectors()).singleElement().matches(sink -> sink.consumes("leads"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsGivesTheSameJob(String charset) throws IOException {
    assertThat(read(("\uFEFF" + LINK.replace("\n", "\r\n")).getBytes(charset)))
        .isEqualTo(read(LINK.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      destination:   | destinaton:                   | job.yaml: destinaton (line 5): unknown key; did you mean 'destination'?
      name: people   | version: 2                    | reads format 1, not 2
      name: people   | name: my people               | 'my people' is not a topic's name
      fields:        | endpoints:                    | it reads one endpoint
      fields:        | account.a.topic:              | it reads one endpoint into that topic
      007            | ``                            | source.auth.token (line 2): has no value
      """)
  void aMistakeIsNamedWithItsFileAndLine(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(LINK.replace(right, wrong).getBytes(UTF_8)))
        .satisfies(failure -> assertThat(Redactor.NONE.describe(failure)).contains(message));
  }

  @Test
  void eachOfSeveralSourcesHasANameThatDoesNotDependOnItsPlace() throws IOException {
    Job job =
        read(
            """
    name: feed
    source:
      - {connector.class: HubSpotSourceConnector}
      - {connector.class: ApiSourceConnector, adapter: nvd}
      - {connector.class: ApiSourceConnector, adapter: nvd, name: second}
    destination: {connector.class: DatabaseSinkConnector}
    errors: feed.rejected
    """
                .getBytes(UTF_8));

    assertThat(job.sources())
        .extracting(ConnectorSpec::name)
        .containsExactly("feed-hubspot-source", "feed-nvd-source", "feed-second-source");
    assertThat(job.sources())
        .allSatisfy(
            source ->
                assertThat(source.config())
                    .contains(entry("topic", "feed"), entry("errors.topic", "feed.rejected"))
                    .doesNotContainKey("name"));
  }

  @Test
  void transformsFollowTheMapping() throws IOException {
    Job job =
        read(
            (LINK
                    + """
    transforms:
      - {type: ScoreSignal, keywords: [a, b]}
      - type: org.apache.kafka.connect.transforms.Filter
        predicate: {type: Matches, expression: .score < 0.5}
    """)
                .getBytes(UTF_8));

    assertThat(job.sinks().get(0).config())
        .contains(
            entry("transforms", "mapping,step1,step2"),
            entry("transforms.step1.type", "io.millrace.transform.ScoreSignal"),
            entry("transforms.step1.keywords", "a,b"),
            entry("transforms.step2.predicate", "step2"),
            entry("predicates", "step2"),
            entry("predicates.step2.type", "io.millrace.transform.Matches"));
  }

  @Test
  void useBringsInSavedSettingsWhichTheLinkOverrides() throws IOException {
    Files.createDirectory(folder.resolve("saved"));
    Files.writeString(
        folder.resolve("saved/login.yaml"),
        "{connection.url: 'jdbc:sqlite:a.db', auto.create: false}");
    Files.writeString(
        folder.resolve("saved/person.yaml"),
        "{mapping: {id: number, city: City}, destination: {use: login.yaml, table.name.format: person}}");

    Job job = read((LINK + "use: saved/person.yaml").getBytes(UTF_8));

    assertThat(job.sinks().get(0).config())
        .contains(
            entry("connection.url", "jdbc:sqlite:a.db"),
            entry("table.name.format", "person"),
            entry("auto.create", "true"))
        .doesNotContainKey("use");
    assertThat(job.sinks().get(0).config().get("transforms.mapping.fields"))
        .startsWith("{\"id\":\"id\",\"city\":\"City\",\"mail\"");
  }

  @Test
  void aFileThatUsesItselfIsRefused() {
    assertThatThrownBy(() -> read((LINK + "use: job.yaml").getBytes(UTF_8)))
        .satisfies(
            failure ->
                assertThat(Redactor.NONE.describe(failure))
                    .contains("use (line 6): goes in a circle"));
  }

  @Test
  void aConnectorNeedsANameThatConnectTakes() {
    assertThatThrownBy(() -> read("{name: '', connector.class: X}".getBytes(UTF_8)))
        .hasStackTraceContaining("name (line 1): must not be empty");
  }

  private Job read(byte[] file) throws IOException {
    return JobFile.read(Files.write(folder.resolve("job.yaml"), file)).job();
  }
}
