package io.millrace.transform;

import static io.millrace.transform.Records.applyRule;
import static io.millrace.transform.Records.mapping;
import static io.millrace.transform.Records.record;
import static io.millrace.transform.Records.throughKafkasConverter;
import static io.millrace.transform.Records.withSchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      int64                                          | +007                          | 7
      int64                                          | 12.00                         | 12
      int64                                          | 1.2E3                         | 1200
      int64                                          | -9223372036854775808          | -9223372036854775808
      int32                                          | −5                            | -5
      int32                                          | 5-                            | -5
      decimal                                        | .5                            | 0.5
      decimal                                        | -€ 3                          | -3
      decimal                                        | 1'234.5                       | 1234.5
      decimal, locale: en_IN                         | 12,34,567.80                  | 1234567.80
      decimal, locale: fr-fr                         | 1 234,5                       | 1234.5
      float64                                        | 0.10000000000000001           | 0.1
      boolean                                        | ~ FALSE ~                     | false
      date, format: yyyyMMdd                         | 20240229                      | 2024-02-29
      date, format: dd-MMM-yyyy                      | 05-JAN-2026                   | 2026-01-05
      date, format: dd.MM.yyyy                       | 2026-01-05                    | 2026-01-05
      date, format: [dd/MM/yyyy, MM/dd/yyyy]         | 13/02/2026                    | 2026-02-13
      date, format: epoch_days, timezone: US/Pacific | 1                             | 1970-01-02
      date                                           | 2026-12-31T23:00:00-05:00     | 2026-12-31
      time                                           | 8:05:01.000123                | 08:05:01.000123
      timestamp, format: epoch_micros                | -1                            | 1969-12-31T23:59:59.999999Z
      timestamp, timezone: europe/oslo               | 2025-01-31                    | 2025-01-30T23:00:00Z
      timestamp, timezone: Europe/Oslo               | 2025-10-26 02:30:00+0100      | 2025-10-26T01:30:00Z
      timestamp, format: 'd/M/yyyy HH:mm:ss.SSS XXX' | 1/2/2025 8:00:00.123456 +01:00 | 2025-02-01T07:00:00.123456Z
      """)
  void reads(String type, String written, String expected) {
    assertThat(Values.text(applyRule("{type: " + type + "}", written))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int64                            | 9223372036854775808 | out of range for int64
      int64                            | 1e999999999         | past the limit of 1000 digits
      int32                            | -                   | is not a number
      int32                            | 1 2                 | is not a number
      int32                            | 1$2                 | is not a number
      int32                            | (-5)                | is not a number
      decimal                          | 15%                 | is not a number
      decimal, locale: en-US           | 1,23                | as en-US writes them
      decimal, locale: de-DE           | 0.123               | as de-DE writes them
      float64                          | NaN                 | is not a number
      float64                          | 1e400               | would lose digits
      boolean                          | 2                   | other words need a lookup
      date, format: dd.MM.yyyy         | 31.02.2025          | Invalid date
      date, format: dd.MM.yyyy         | 1.2.26              | does not match dd.MM.yyyy
      date, format: yyyy-dd-MM         | 2025-01-31          | Invalid value
      date                             | 2025-02-29          | no such day
      date                             | 08:00               | it has no date
      time                             | 2025-01-31          | it has no time of day
      timestamp                        | 1738310400          | needs a format
      timestamp, format: epoch_seconds | 1738310400000       | it falls in the year 57054
      timestamp, format: epoch_seconds | 1e900               | not a count of seconds
      timestamp, timezone: Europe/Oslo | 2025-10-26 02:30    | show that time twice
      """)
  void refuses(String type, String written, String cause) {
    assertThatThrownBy(() -> applyRule("{type: " + type + "}", written))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("field 'x'")
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "2025-01-31T08:00:00Z, 2025-01-31T08:00:00Z",
    "2025-01-31T08:00:00.123456Z, 2025-01-31T08:00:00.123456Z",
    "2025-01-31T10:00:00.5+02:00, 2025-01-31T08:00:00.500Z"
  })
  void oneRuleReadsANestedTimestampOfAnyPrecision(String written, String expected) {
    SinkRecord input = record(Map.of("audit", Map.of("at", written)));

    for (SinkRecord record : List.of(input, withSchema(input))) {
      assertThat(
              throughKafkasConverter(
                  mapping("at: {from: audit.at, type: timestamp}").apply(record)))
          .isEqualTo("{\"at\":\"" + expected + "\"}");
    }
  }

  @Test
  void aRealNumberIsNotReadByTheLocale() {
    assertThat(applyRule("{steps: trim, type: decimal, locale: de-DE}", 1.234))
        .isEqualTo(new BigDecimal("1.234"));
  }

  @Property(seed = "1", tries = 300)
  void readsWhatALocaleWrites(@ForAll long digits, @ForAll("locales") String tag) {
    BigDecimal number = BigDecimal.valueOf(digits, 3);
    NumberFormat format = NumberFormat.getInstance(Locale.forLanguageTag(tag));

    assertThat(applyRule("{type: decimal, scale: 3, locale: " + tag + "}", format.format(number)))
        .isEqualTo(number);
  }

  @Property(seed = "2", tries = 300)
  void readsBackAnyDouble(@ForAll long bits) {
    double number = Double.longBitsToDouble(bits & ~(1L << 52));

    assertThat(applyRule("{type: float64}", Double.toString(number))).isEqualTo(number + 0.0);
  }

  @Provide
  Arbitrary<String> locales() {
    return Arbitraries.of("en-US", "de-DE", "de-CH", "fr-FR", "sv-SE", "pt-BR", "en-IN", "pl-PL");
  }
}
