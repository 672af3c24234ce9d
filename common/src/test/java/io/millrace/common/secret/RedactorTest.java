package io.millrace.common.secret;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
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
        "YStiL2MgZCLDqQ"
      })
  void hidesEverySpelling(String spelling) {
    assertThat(redactor.redact("key=" + spelling + "&page=2")).isEqualTo("key=[redacted]&page=2");
  }

  @Test
  void aFailureKeepsItsStoryAndLosesItsCauses() {
    Exception failure =
        redactor.failure(new IllegalStateException("outer", new IOException("inner a+b/c d\"é")));

    assertThat(failure).hasMessage("outer: inner [redacted]").hasNoCause();
  }
}
