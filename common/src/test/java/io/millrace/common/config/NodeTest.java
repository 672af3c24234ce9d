package io.millrace.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "007",
        "1.10",
        "no",
        "12:30",
        "0x1F",
        "1e3",
        "2026-01-31",
        "1_000",
        "123456789012345678901234567890"
      })
  void aScalarKeepsItsSpelling(String scalar) {
    assertThat(Node.parse("a: " + scalar).get("a").text()).isEqualTo(scalar);
  }

  @Test
  void resolvesAliasesAndMerges() {
    Node node = Node.parse("a: &shared {x: 1, y: 2}\nb: {<<: *shared, y: 3}");

    assertThat(node.get("b").value()).isEqualTo(Map.of("x", 1L, "y", 3L));
  }

  @Test
  void theFirstOfSeveralMergesWins() {
    Node node =
        Node.parse("a: &a {x: 1}\nb: &b {<<: *a, y: 2}\nc: {<<: [*b, {x: 3, z: 4}], '<<': 5}");

    assertThat(node.get("c").value()).isEqualTo(Map.of("x", 1L, "y", 2L, "z", 4L, "<<", 5L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "&a {<<: *a} # 50 levels",
        "{<<: 1} # << takes an object",
        "\"\\U99999999\" # an escape stands for no character"
      })
  void refusesWhatHasNoValue(String yaml, String problem) {
    assertThatThrownBy(() -> Node.parse(yaml))
        .isInstanceOf(DocumentException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void readsJsonIndentedWithTabs() {
    assertThat(Node.parse("{\n\t\"a\": {\n\t\t\"b\":\t\"x\\/y\"\n\t}\n}").get("a").get("b").text())
        .isEqualTo("x/y");
  }

  @Test
  void anUnknownKeyIsNamedWithItsLineAndTheNearestKey() {
    Node node = Node.parse("a:\n  path: /x\n  pagng: {}");

    assertThatThrownBy(() -> node.get("a").allow("path", "paging"))
        .hasMessage("a.pagng (line 3): unknown key; did you mean 'paging'?");
  }

  @Test
  void twoSwappedLettersAreOneMistake() {
    assertThat(Suggestions.hint("form", List.of("format", "from")))
        .isEqualTo("did you mean 'from'?");
  }

  @Test
  void refusesARepeatedKey() {
    assertThatThrownBy(() -> Node.parse("a: 1\na: 2"))
        .hasMessage("a (line 2): this key stands twice");
  }

  @Test
  void aSyntaxErrorQuotesNoText() {
    assertThatThrownBy(() -> Node.parse("a: 1\ntoken: hunter2: x"))
        .hasMessageStartingWith("line 2: not valid YAML")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void refusesADocumentThatContainsItself() {
    assertThatThrownBy(() -> Node.parse("a: &a [*a]")).hasMessageContaining("limit");
  }

  @Test
  void aSlipThatPassesForTextIsNamedWithItsOwnLine() {
    assertThatThrownBy(() -> Node.parse("a: 1\nb:\u00A02\nc: 3"))
        .hasMessage("line 2: not valid YAML: a no-break space stands in place of a plain one");
    assertThatThrownBy(() -> Node.parse("// the shop\n{\n\"a\": 1\n}"))
        .hasMessage("line 1: not valid YAML: a comment begins with #, not with //");
    assertThat(Node.parse("a: 1\u00A0000").get("a").text()).isEqualTo("1\u00A0000");
  }
}
