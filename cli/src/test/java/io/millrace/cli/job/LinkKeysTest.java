package io.millrace.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.millrace.common.config.Node;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkKeysTest {
  private static final String TABLE = "{connector.class: DatabaseSinkConnector}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FileSourceConnector, key.fields: No, deletes.emit: true      | {no: {from: ' NO', type: int32}}  | no
          FileSourceConnector, key.fields: [a, b], deletes.emit: true  | {id: {concat: [b, a]}}            | id
          DatabaseSourceConnector, deletes.emit: true                  | {a: x, b: y}                      | a, b
          CdcSourceConnector                                           | {id: id}                          | id
          MongoCollectionSourceConnector, change.stream: true          | {id: _id, t: {constant: 1}}       | id, t
          StripeSourceConnector, endpoints: customers                  | {stripe_id: id}                   | stripe_id
          HubSpotSourceConnector                                       | {id: id}                          | id
          ZohoSourceConnector, endpoints: leads                        | {id: id}                          | id
          """)
  void aSourcesDeletesAreAppliedByDefault(String source, String mapping, String key) {
    assertThat(sink(source, mapping, key, TABLE)).containsEntry("delete.enabled", "true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FileSourceConnector, key.fields: No, deletes.emit: true         | {mail: Mail}                         | mail | (No)
          FileSourceConnector, key.fields: No, deletes.emit: true         | {id: {concat: [{constant: x}, No]}}  | id   | (No)
          FileSourceConnector, key.fields: No, deletes.emit: true         | {a: No, b: No}                       | a, b | (No)
          FileSourceConnector, key.fields: [a, b], deletes.emit: true     | {a: a}                               | a    | (a, b)
          DatabaseSourceConnector, key.columns: id, deletes.emit: true    | {mail: mail}                         | mail | (id)
          MongoCollectionSourceConnector, change.stream: true             | {id: {jq: ._id}}                     | id   | (_id)
          StripeSourceConnector, endpoints: customers                     | {email: email}                       | email | (id)
          """)
  void aKeyThatADeleteDoesNotCarryIsRefused(
      String source, String mapping, String key, String named) {
    assertThatThrownBy(() -> sink(source, mapping, key, TABLE))
        .hasMessageContaining("key (line 4): a delete carries only the source's key " + named);
    assertThat(
            sink(
                source,
                mapping,
                key,
                "{connector.class: DatabaseSinkConnector, delete.enabled: false}"))
        .containsEntry("delete.enabled", "false");
    assertThat(sink(source, mapping, key, "{connector.class: FileSinkConnector}"))
        .doesNotContainKey("delete.enabled");
  }

  @Test
  void theDestinationsOwnKeyIsCheckedToo() {
    assertThatThrownBy(
            () ->
                sink(
                    "StripeSourceConnector, endpoints: customers",
                    "{email: email}",
                    "",
                    "{connector.class: DatabaseSinkConnector, pk.fields: email}"))
        .hasMessageContaining("destination.pk.fields");
  }

  @Test
  void aSourceWithoutDeletesLeavesTheSinkAlone() {
    assertThat(
            sink(
                "FileSourceConnector, key.fields: No, changes.only: true",
                "{mail: Mail}",
                "mail",
                TABLE))
        .doesNotContainKey("delete.enabled")
        .containsEntry("key.converter", "org.apache.kafka.connect.storage.StringConverter");
  }

  @Test
  void keysOfSeveralFieldsTravelAsJson() {
    assertThat(link("DatabaseSourceConnector", "{id: id}", "id", TABLE).connectors())
        .hasSize(2)
        .allSatisfy(
            connector ->
                assertThat(connector.config())
                    .contains(
                        entry("key.converter", "io.millrace.converter.FastJsonConverter"),
                        entry("key.converter.schemas.enable", "false")));
  }

  @Test
  void rowsKeepTheirSchemasOnlyOnTheWayToADatabase() {
    assertThat(link("DatabaseSourceConnector", "{id: id}", "id", TABLE).connectors())
        .extracting(end -> end.config().get("value.converter.schemas.enable"))
        .containsExactly("true", "true");
    assertThat(link("DatabaseSourceConnector", "{id: id}", "id", "{topic: rows}").connectors())
        .extracting(end -> end.config().get("value.converter.schemas.enable"))
        .containsExactly("false");
    assertThatThrownBy(
            () -> link("DatabaseSourceConnector, tables: [a, b]", "{id: id}", "id", TABLE))
        .hasMessageContaining("a link has one topic");
  }

  private static Map<String, String> sink(
      String source, String mapping, String key, String destination) {
    return link(source, mapping, key, destination).sinks().get(0).config();
  }

  private static Job link(String source, String mapping, String key, String destination) {
    return Link.parse(
        Node.parse(
            "name: a\nsource: {connector.class: %s}\nmapping: %s\nkey: [%s]\ndestination: %s"
                .formatted(source, mapping, key, destination)));
  }
}
