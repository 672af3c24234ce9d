package io.millrace.common.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 1000).boxed().toList();

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".[] as $a | .[] as $b | .[] as $c | .[] as $d | .missing?",
        "def f($n): if $n > 0 then f($n - 1), f($n - 1) else .a? end; f(60)",
        "try ([., ., ., .] | combinations | empty) catch 1",
        "\"\\(.[] as $a | .[] as $b | .[] as $c | .. | empty)\"",
        "\"a\" * 60 + \"!\" | test(\"^(a|aa)+\\\\1$\")",
        "\"a\" * 60 + \"!\" | gsub(\"^(a|aa)+\\\\1$\"; \"\")"
      })
  void whatWouldRunForAgesIsStopped(String source) {
    Expression expression = Expression.compile(source, Set.of(), Duration.ofMillis(50));

    assertThatThrownBy(() -> expression.all(NUMBERS, Variables.NONE))
        .isInstanceOf(LimitException.class)
        .hasMessageContainingAll(source, "time limit of 50 ms");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "[range(1e12)] # limit of 1000000 values",
        "reduce range(60) as $i (\"x\"; . + .) # characters in one text",
        "reduce range(60) as $i ([1]; . + .) # items in one list",
        "\"\" * 1e18 # characters in one text",
        "reduce range(60) as $i (1; [., .]) | . == . # with each use counted",
        "[range(2) | reduce range(60) as $i (1; {a: ., b: .})] | sort # with each use counted",
        "reduce range(60) as $i ({}; .a = . | .b = .a) | tojson # with each use counted",
        "reduce range(60) as $i ([]; . as $v | setpath([0]; $v) | setpath([1]; $v)) # with each use counted",
        "until(false; .) # limit of the stack"
      })
  void whatWouldFillTheMemoryIsStopped(String source, String limit) {
    assertThatThrownBy(() -> evaluate(source))
        .isInstanceOf(LimitException.class)
        .hasMessageContaining(limit);
  }

  @Test
  void eachRunHasLimitsOfItsOwn() {
    for (int run = 0; run < 3; run++) {
      assertThat(evaluate("last(range(600000))")).hasToString("599999");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        ".a | lenght # lenght/0; did you mean 'length/0'",
        "if false then map(1; 2) else 1 end # map/2",
        "{a: \"\\(nope)\"} # nope/0",
        "@base65 # @base65/0"
      })
  void anUnknownFunctionDoesNotCompile(String source, String problem) {
    assertThatThrownBy(() -> Expression.compile(source, Set.of()))
        .hasMessageContaining("unknown function " + problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "def twice(f): f | f; 1 | twice(. + 1) # 3",
        "{nope: 1} | {nope} | .nope | @text # 1",
        "\"a b\" | @uri \"\\(.)\" | gsub(\"%\\\\d+\"; \"é\") | [scan(\"é\")] | length # 1",
        "{a: [1, 2]} | (.a[] | select(. > 1)) += 1 | .a | @csv # 1,3"
      })
  void meteringChangesNoResult(String source, String result) {
    assertThat(evaluate(source)).hasToString(result);
  }

  private static Object evaluate(String source) {
    return Expression.compile(source, Set.of()).one(NUMBERS, Variables.NONE);
  }
}
