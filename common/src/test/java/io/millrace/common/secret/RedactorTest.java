package io.millrace.common.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.value.Values;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private final Redactor redactor = Redactor.of(List.of("a+b/c d\"é"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a+b/c d\"é",
        "a%2Bb%2Fc+d%22%C3%A9",
        "a%2bb/c%20d%22%c3%a9",
        "a%252Bb/c%2520d%2522é",
        "a+b\\/c d\\\"\\u00e9",
        "a+b\\\\/c d\\\\\\\"\\\\u00e9",
        "YStiL2MgZCLDqQ",
        "a&#43;b&#x2F;c d&quot;&#233;",
        "612b622f63206422c3a9"
      })
  void hidesEverySpelling(String spelling) {
    assertThat(redactor.redact("key=" + spelling + "&page=2")).isEqualTo("key=[redacted]&page=2");
    assertThat(Redactor.of(List.of("a%2Bb%2Fc%20d%22%C3%A9")).redact(spelling))
        .isEqualTo("[redacted]");
  }

  @Test
  void aFailureKeepsItsStoryAndLosesItsCauses() {
    Exception failure =
        redactor.failure(new IllegalStateException("outer", new IOException("inner a+b/c d\"é")));

    assertThat(failure).hasMessage("outer: inner [redacted]").hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a:", "an:", "ann:"})
  void findsASecretInsideLongerBase64(String before) {
    String encoded =
        Base64.getEncoder().encodeToString((before + "correct-horse-battery!").getBytes(UTF_8));

    assertThat(Redactor.of(List.of("correct-horse-battery")).reveals(encoded)).isTrue();
  }

  @Test
  void aSecretThatAMessageCutShortIsHiddenToo() {
    String secret = "correct-horse-battery-staple-".repeat(3);

    assertThat(
            Redactor.of(List.of(secret + "\n"))
                .redact(Values.describe("for " + secret) + ", correct..., " + secret))
        .isEqualTo("'for [redacted]...', correct..., [redacted]");
  }

  @Test
  void aShortSecretIsRevealedButMayBeThereByChance() {
    Redactor pin = Redactor.of(List.of("2024", "20240101"));

    assertThat(pin.reveals("/files/2024")).isTrue();
    assertThat(pin.quotes("/files/2024")).isFalse();
    assertThat(pin.quotes("/files/20240101")).isTrue();
  }

  @Test
  void secretsThatOverlapLeaveNothing() {
    assertThat(Redactor.of(List.of("abcdef", "defghi", "#!")).redact("<abcdefghi> <#!>"))
        .isEqualTo("<[redacted]> <[redacted]>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ghp_", "github_pat_11_", "sk_live_", "rk_test_", "whsec_", "eyJhbGci.eyJzdWIi."})
  void aWellKnownShapeIsRedactedButRevealsNothing(String start) {
    String text = "Bearer%20" + start + "x7".repeat(18) + " is wrong";

    assertThat(redactor.redact(text)).isEqualTo("Bearer%20[redacted] is wrong");
    assertThat(redactor.reveals(text)).isFalse();
  }

  @Test
  void knowsTheSecretsOfEveryAccount() {
    Redactor all =
        Redactor.all(
            IntStream.range(1000, 2000)
                .mapToObj(i -> Redactor.of(List.of("key-" + i + "-x")))
                .toList());

    assertThat(all.redact("key-1000-x key%2D1999-x key-2000-x"))
        .isEqualTo("[redacted] [redacted] key-2000-x");
  }

  @Test
  void aLoginForgetsOnlyItsOwnOldTokens() {
    Consumer<String> busy = redactor.learner();
    redactor.learner().accept("token-1-x");

    IntStream.range(0, 100).forEach(i -> busy.accept("token-" + i + "-x"));

    assertThat(redactor.redact("token-0-x token-1-x token-99-x"))
        .isEqualTo("token-0-x [redacted] [redacted]");
  }
}
