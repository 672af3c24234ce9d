package io.millrace.transform;

import static io.millrace.transform.Records.json;
import static io.millrace.transform.Records.mapping;
import static io.millrace.transform.Records.record;
import static io.millrace.transform.Records.withSchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each example of the manual. */
class ManualTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("```yaml\n([^`]*)```\n\n```text\n([^`]*)```");
  private static final Pattern TABLE =
      Pattern.compile("\\| (Rule|Steps) \\| (Record|Value) \\| Result \\|\n.*\n((?:\\|.*\n)+)");

  static String manual() throws IOException {
    return Files.readString(Shared.checkout().resolve("docs/transforms.md"));
  }

  static Stream<Arguments> rows() throws IOException {
    return TABLE
        .matcher(manual())
        .results()
        .flatMap(
            table ->
                table
                    .group(3)
                    .lines()
                    .map(
                        line -> {
                          String[] cells =
                              line.substring(2, line.length() - 2)
                                  .replace("`", "")
                                  .split(" \\| ", -1);
                          return Arguments.of(
                              table.group(1).equals("Steps")
                                  ? "{steps: [" + cells[0] + "]}"
                                  : cells[0],
                              table.group(2).equals("Value")
                                  ? "{\"x\": " + cells[1] + "}"
                                  : cells[1],
                              cells[2].startsWith("error: ")
                                  ? cells[2]
                                  : "{\"x\": " + cells[2] + "}");
                        }));
  }

  static Stream<Arguments> examples() throws IOException {
    assertThat(EXAMPLE.matcher(manual()).results().count())
        .isEqualTo(manual().lines().filter("```yaml"::equals).count());
    return EXAMPLE
        .matcher(manual())
        .results()
        .map(example -> Arguments.of(example.group(1), example.group(2)));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void aRuleGivesItsResultWithAndWithoutASchema(String rule, String input, String expected) {
    for (SinkRecord record : List.of(order(input), withSchema(order(input)))) {
      check(() -> value(mapping("x: " + rule).apply(record)), expected);
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  @SuppressWarnings("unchecked") // The manual names the class.
  void anExampleGivesItsResults(String yaml, String records) throws ReflectiveOperationException {
    Map<String, String> settings = new HashMap<>();
    Node.parse(yaml).fields().forEach((name, value) -> settings.put(name, value.text()));
    Configurable plugin =
        Class.forName(settings.get("type"))
            .asSubclass(Configurable.class)
            .getConstructor()
            .newInstance();
    plugin.configure(settings);

    Iterator<String> lines = records.lines().iterator();
    while (lines.hasNext()) {
      SinkRecord record = order(lines.next());
      check(
          () ->
              plugin instanceof Predicate<?>
                  ? String.valueOf(((Predicate<SinkRecord>) plugin).test(record))
                  : value(((Transformation<SinkRecord>) plugin).apply(record)),
          lines.next().substring("→ ".length()));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "trim",
        "lowercase",
        "uppercase",
        "replace",
        "prefix",
        "suffix",
        "extract",
        "pad",
        "hash",
        "mask",
        "split",
        "join"
      })
  void eachStepIsShown(String step) throws IOException {
    assertThat(rows().map(row -> (String) row.get()[0]))
        .anyMatch(rule -> rule.matches("\\{steps: \\[\\{?" + step + "\\b.*"));
  }

  private static void check(Supplier<String> actual, String expected) {
    if (expected.startsWith("error: ")) {
      assertThatThrownBy(actual::get)
          .isInstanceOf(DataException.class)
          .hasMessageContaining(expected.substring("error: ".length()));
    } else {
      assertThat(actual.get()).isEqualTo(expected.replace("\": ", "\":").replace(", ", ","));
    }
  }

  private static String value(SinkRecord record) {
    if (record == null) {
      return "dropped";
    }
    if (record.value() instanceof Struct struct) {
      struct.validate();
    }
    return JsonWriter.text(record.value());
  }

  private static SinkRecord order(String value) {
    SinkRecord record =
        new SinkRecord(
            "orders",
            2,
            null,
            Map.of("id", 7L),
            null,
            json(value),
            0,
            1738310400000L,
            TimestampType.CREATE_TIME);
    record.headers().addString("trace.id", "abc");
    return record;
  }
}
