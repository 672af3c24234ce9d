package io.millrace.transform;

import static io.millrace.transform.Records.configured;
import static io.millrace.transform.Records.json;
import static io.millrace.transform.Records.keyed;
import static io.millrace.transform.Records.mapping;
import static io.millrace.transform.Records.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Version;
import io.millrace.common.value.Notices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginsTest {
  private static List<String> errors(ConfigDef definition, Map<String, String> settings) {
    // Connect validates a transform's settings under a prefix, among those of the connector.
    ConfigDef connector = new ConfigDef();
    connector.embed("transforms.t.", "Transforms", 0, definition);
    Map<String, String> prefixed = new HashMap<>();
    settings.forEach((name, value) -> prefixed.put("transforms.t." + name, value));
    return connector.validate(prefixed).stream()
        .flatMap(value -> value.errorMessages().stream())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      a: {stpes: b}                                | a.stpes (line 1): unknown key; did you mean 'steps'?
      a: {steps: [trim, lowercse]}                 | a.steps[1] (line 1): unknown value 'lowercse'; did you mean 'lowercase'?
      a: {type: int}                               | did you mean 'int32'?
      a: {from: b, jq: .b}                         | a rule has one source
      a: {jq: '.b +'}                              | a.jq (line 1)
      a: {jq: $topik}                              | did you mean 'topic'?
      a: $topic.name                               | $topic has no fields
      a: {concat: [{steps: trim}]}                 | a.concat[0] (line 1): needs one of from
      a: {scale: 2}                                | needs the type decimal
      a: {type: int32, format: x}                  | needs the type date, time or timestamp
      a: {type: int32, default: many}              | a.default (line 1): 'many' is not a number
      a: {type: date, constant: soon}              | a.constant (line 1)
      a: {type: decimal, locale: german}           | not a known locale
      a: {type: date, timezone: Europe/Olso}       | did you mean 'Europe/Oslo'?
      a: {type: date, format: dd.mm.yyyy}          | the month MM
      a: {type: date, format: YYYY-MM-DD}          | the year is yyyy
      a: {type: timestamp, format: yyyy-MM-dd hh}  | or hh with a
      a: {type: date, format: dd.MM.yy}            | needs first_year
      a: {type: date, format: epoch_second}        | did you mean 'epoch_seconds'?
      a: {steps: {pad: 1000000}}                   | must be from 1 to 10000
      a: {steps: pad}                              | a.steps.pad.width
      a: {steps: {trim: left}}                     | takes no options
      a: {steps: {extract: (}}                     | not a valid pattern
      a: {steps: {extract: {pattern: a, group: 2}}} | does not suit the pattern
      a: {steps: {replace: {pattern: a, with: $1}}} | does not suit the pattern
      a: {steps: {replace: {with: b}}}             | needs either pattern or text
      a: {steps: {hash: {secret: pepper}}}         | belongs in the setting hash.secret
      {a: x, a.b: y}                               | an earlier rule fills this field
      {'a[0]': x}                                  | use each
      {}                                           | the mapping has no fields
      a: [                                         | not valid YAML
      """)
  void aWrongMappingFailsValidation(String fields, String error) {
    assertThat(errors(new MapFields.Value<SinkRecord>().config(), Map.of("fields", fields)))
        .singleElement()
        .asString()
        .contains(error);
  }

  @Test
  void aKeyOutsideTheMappingFailsValidation() {
    ConfigDef definition = new MapFields.Value<SinkRecord>().config();

    assertThat(errors(definition, Map.of("fields", "email: mail", "key", "emial")))
        .singleElement()
        .asString()
        .contains("did you mean 'email'?");
    assertThat(errors(definition, Map.of("fields", "email: mail", "key", "id", "unmapped", "keep")))
        .isEmpty();
  }

  @Test
  void aWrongExpressionOrFilterFailsValidation() {
    assertThat(errors(new Jq<SinkRecord>().config(), Map.of("expression", "{a:")))
        .singleElement()
        .asString()
        .contains("not valid jq");
    assertThat(errors(new Matches<SinkRecord>().config(), Map.of("filter", "{al: []}")))
        .singleElement()
        .asString()
        .contains("did you mean 'all'?");
  }

  @Test
  void anUnknownSettingIsRefused() {
    assertThatThrownBy(() -> mapping("a: b", "unmaped", "keep"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("did you mean 'unmapped'?");
  }

  @Test
  void eachPluginIsAVersionedService() {
    List<Object> plugins = new ArrayList<>();
    ServiceLoader.load(Transformation.class).forEach(plugins::add);
    ServiceLoader.load(Predicate.class).forEach(plugins::add);
    plugins.removeIf(plugin -> !plugin.getClass().getName().startsWith("io.millrace."));

    assertThat(plugins)
        .map(plugin -> plugin.getClass().getSimpleName())
        .contains("Value", "Key", "Jq", "InferSchema", "ScoreSignal", "Matches");
    assertThat(plugins).map(plugin -> ((Versioned) plugin).version()).containsOnly(Version.CURRENT);
  }

  @Test
  void noticesAndTombstonesPassUntouched() {
    SinkRecord notice = record(Map.of("a", 1L));
    Notices.heartbeat().forEach(notice.headers()::add);
    String filter = "{field: a, op: '=', value: 2}";
    List<Transformation<SinkRecord>> transforms =
        List.of(
            mapping("b: {required: true}"),
            configured(new Jq<>(), "expression", "empty"),
            configured(new InferSchema<>()));

    for (SinkRecord record : List.of(notice, keyed("1", null))) {
      assertThat(transforms)
          .allSatisfy(transform -> assertThat(transform.apply(record)).isSameAs(record));
      assertThat(
              configured(new Matches<SinkRecord>(), "filter", filter, "invert", "true")
                  .test(record))
          .isFalse();
    }
    assertThat(
            configured(new Matches<SinkRecord>(), "filter", filter, "invert", "true")
                .test(record(notice.value())))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    ".typo, would turn the record into a delete",
    ".a[], gives 2 values",
    ".a + 1, cannot be added",
    "def f: 1 + f; f, recurses too deeply"
  })
  void jqNamesWhyItFails(String expression, String cause) {
    Jq<SinkRecord> transform = configured(new Jq<>(), "expression", expression);

    assertThatThrownBy(() -> transform.apply(record(json("{`a`: [1, 2]}"))))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(cause);
  }
}
