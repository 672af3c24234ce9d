package io.millrace.common.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.DocumentException;
import io.millrace.common.config.Node;
import io.millrace.common.value.FieldPath;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
  private static final Object RECORD =
      Node.parse(
              """
          {n: 10, cell: "9", code: "007", big: 9007199254740993, name: Ada, blank: "", none: null, paid: "TRUE",
           at: "2025-01-31T10:00:00+02:00", lines: [{qty: 1}, {qty: 2}]}
          """)
          .value();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      n            | =        | 10.0                 | true
      n            | =        | "10"                 | true
      n            | >        | 10                   | false
      n            | >=       | 10                   | true
      cell         | <        | 10                   | true
      code         | =        | "7"                  | false
      big          | =        | 9007199254740992     | false
      name         | =        | ada                  | false
      name         | !=       | 5                    | true
      name         | <=       | B                    | true
      name         | contains | d                    | true
      paid         | =        | true                 | true
      at           | =        | 2025-01-31T08:00:00Z | true
      at           | >        | 2025-01-31           | true
      blank        | <        | 5                    | false
      none         | <        | 5                    | false
      none         | !=       | 5                    | true
      gone         | =        | null                 | true
      n            | !=       | null                 | true
      none         | IN       | [1, null]            | true
      n            | in       | [1, 2]               | false
      lines[*].qty | contains | 2                    | true
      """)
  void compares(String field, String operator, String value, boolean expected) {
    Filter filter =
        Filter.parse("{field: '%s', op: '%s', value: %s}".formatted(field, operator, value));

    assertThat(filter.test(RECORD)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {any: [{feild: a}]}                      | any[0].feild (line 1): unknown key; did you mean 'field'?
      {field: a, op: '==', value: 1}           | unknown operator '=='
      {field: a, op: '='}                      | has field, op and value
      {field: a, op: '<', value: null}         | '<' cannot be used with null
      {field: a, op: '=', value: [1]}          | expected a single value
      {field: a, op: '<', value: 2025-02-30}   | not an ISO 8601 date
      {all: []}                                | needs at least one item
      """)
  void refuses(String yaml, String error) {
    assertThatThrownBy(() -> Filter.parse(yaml))
        .isInstanceOf(DocumentException.class)
        .hasMessageContaining(error);
  }

  @Test
  void isATreeThatCanBeInspected() {
    Filter leaf =
        new Filter.Comparison(
            FieldPath.parse("a"), Operator.IN, List.of(new Operand(1L), new Operand("b")));

    assertThat(Filter.parse("[{any: [{not: {field: a, op: in, value: [1, b]}}]}]"))
        .isEqualTo(new Filter.All(List.of(new Filter.Any(List.of(new Filter.Not(leaf))))));
  }
}
