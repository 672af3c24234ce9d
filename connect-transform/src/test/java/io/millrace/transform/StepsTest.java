package io.millrace.transform;

import static io.millrace.transform.Records.applyRule;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {extract: {start: 1, end: -1}}    | a😀b | 😀
      {extract: {start: 5}}             | abc  | ''
      {mask: {keep_last: 1}}            | 😀😀 | *😀
      {pad: {width: 2, with: 0}}        | 😀   | 0😀
      {pad: 2}                          | 123  | 123
      {pad: 5}, hash, {prefix: a}       | ''   | ''
      {replace: {text: a, with: $1}}    | aba  | $1b$1
      {split: .}, {join: /}             | a..  | a//
      {hash: SHA-1}, {extract: {end: 8}} | abc | a9993e36
      """)
  void gives(String steps, String value, String expected) {
    assertThat(applyRule("{steps: [" + steps + "]}", value)).isEqualTo(expected);
  }

  @Test
  void aSecretMakesEachHashAnHmac() {
    String fields = "{a: {steps: {hash: md5}}}";

    assertThat(
            Records.mapping(fields, "hash.secret", "pepper")
                .apply(Records.record(Map.of("a", "abc")))
                .value())
        .isEqualTo(Map.of("a", "4224af064f3386ac7c37bd87f7030ba4"));
    for (String missing : List.of("", "${env:PEPPER}")) {
      assertThatThrownBy(() -> Records.mapping(fields, "hash.secret", missing))
          .hasMessageStartingWith("hash.secret: is empty");
    }
  }

  @Test
  void anObjectIsNeverHalfMasked() {
    assertThatThrownBy(() -> applyRule("{steps: mask}", Map.of("pin", 1234L)))
        .hasMessageContaining("mask cannot be applied to an object");
  }

  @ParameterizedTest
  @CsvSource({"'(.*a){20}b', 60", "'(a|bc)*d', 200000"})
  void aRunawayPatternIsGivenUp(String pattern, int length) {
    assertThatThrownBy(() -> applyRule("{steps: {extract: '" + pattern + "'}}", "a".repeat(length)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("past its limit of work");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "pattern"})
  void replacingCannotFillTheHeap(String kind) {
    String rule = "{steps: {replace: {" + kind + ": a, with: " + "b".repeat(10_000) + "}}}";

    assertThatThrownBy(() -> applyRule(rule, "a".repeat(1_000_000)))
        .hasMessageContaining("past the limit");
  }

  @Test
  void aLookupDoesNotChooseBetweenSpellings() {
    assertThat(applyRule("{lookup: {mb: 1, MB: 8}}", "MB")).isEqualTo(8L);
    assertThatThrownBy(() -> applyRule("{lookup: {mb: 1, MB: 8}}", "Mb"))
        .hasMessageContaining("[mb, MB]");
  }
}
