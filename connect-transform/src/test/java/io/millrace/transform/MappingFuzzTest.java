package io.millrace.transform;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.DocumentException;
import io.millrace.common.config.Node;
import io.millrace.testing.ParserContract;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** A text is a mapping, a line of three dashes, and a record. Both are YAML. */
class MappingFuzzTest extends ParserContract {
  @Override
  protected List<String> seeds() {
    return Stream.of(
            "{aa.bb: {from: [mobile, 'lines[-1].sku'], required: true}, cc: {constant: crm}, dd: $topic}"
                + "---{mobile: '', lines: [{sku: xx}]}",
            "{aa: {concat: [first, {from: nn, steps: [{pad: {width: 10, with: ., side: right}}]}], separator: '-'},"
                + " bb: {merge: [own, own]}, cc: {jq: '.nn * 10', type: int64}}"
                + "---{first: Ada, nn: 17, own: {id: 10}}",
            "{lines: {each: {qty: {from: nn, type: int32, default: 10}}}, land: {lookup: {NO: Norway}, unmatched: keep}}"
                + "---{lines: [{nn: '1 200'}, {nn: ''}], land: no}",
            "{name: {steps: [trim, uppercase, {replace: {pattern: '(\\w+), (\\w+)', with: '$2 $1'}},"
                + " {extract: {pattern: '(?<all>.+)', group: all}}, {extract: {start: -10, end: 20}},"
                + " {split: ' '}, {join: ';'}, {prefix: xx}, {mask: {keep_first: 10, keep_last: 11}},"
                + " {hash: {algorithm: md5}}]}}---{name: 'King, Ada'}",
            "{aa: {type: decimal, locale: de-DE, scale: 10, round: half_up}, bb: {type: float64}, cc: {type: boolean},"
                + " dd: {type: decimal}}---{aa: '(1.234,56 €)', bb: '1.5e3', cc: yes, dd: 1.50}",
            "{aa: {type: date, format: [d MMMM yy, dd.MM.yyyy], locale: fr-FR, first_year: 1950},"
                + " bb: {type: time, format: 'h:mm a'}, cc: {type: timestamp, timezone: Europe/Oslo},"
                + " dd: {type: timestamp, format: epoch_seconds}, ee: {type: date, format: epoch_days}}"
                + "---{aa: 13 Mars 85, bb: '2:05 pm', cc: '2025-07-01 12:00', dd: 1738310400.5, ee: 20000}")
        .map(seed -> seed.replace("---", "\n---\n"))
        .toList();
  }

  @Override
  protected void use(String text) {
    String[] parts = text.split("\n---\n", 2);
    Object value = Node.parse(parts[parts.length - 1]).value();
    SinkRecord record = new SinkRecord("orders", 0, null, null, null, value, 0);
    try (MapFields.Value<SinkRecord> mapping = new MapFields.Value<>();
        InferSchema<SinkRecord> inference = new InferSchema<>()) {
      mapping.configure(Map.of("fields", parts[0], "unmapped", "keep"));
      inference.configure(Map.of());
      mapping.apply(record);
      mapping.apply(inference.apply(record));
    }
  }

  @Test
  void aFieldWithAnEmptyNameIsRefusedInPlainWords() {
    assertThatThrownBy(() -> use("{a: a}\n---\n{a: {'': 1}}"))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("field 'a': a field has an empty name");
  }

  @Override
  protected List<Class<? extends Exception>> refusals() {
    return List.of(DocumentException.class, ConfigException.class, DataException.class);
  }
}
