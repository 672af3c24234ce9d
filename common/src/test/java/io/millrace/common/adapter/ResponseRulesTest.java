package io.millrace.common.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Node;
import io.millrace.common.http.ApiRefusal;
import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseRulesTest extends ClientFixture {
  @ParameterizedTest
  @ValueSource(strings = {"restart", "skip", "reject", "fail"})
  void theCallerLearnsTheActionAndTheMessage(String action) {
    api.answerInTurn(Response.status(422, "{\"why\":\"too old\"}"));
    Caller caller =
        start("responses: {when: .why, then: " + action + ", message: 'it is {{ .why }}'}");

    assertThatThrownBy(caller::get)
        .hasMessageContaining("answered 422 (it is too old)")
        .isInstanceOfSatisfying(
            ApiRefusal.class,
            refusal -> assertThat(refusal.action().name()).isEqualToIgnoringCase(action));
  }

  @Test
  void aRuleCountsOnlyItsOwnAttempts() {
    api.answerInTurn(Response.status(423, ""), Response.status(500, ""), Response.status(423, ""));
    Caller caller =
        start(
            "responses: {when: '$status == 423', then: retry, attempts: 3, wait: .none.at.all, message: 'x {{ .none }}'}");

    assertThatThrownBy(caller::get)
        .hasMessageContainingAll("Gave up after 3 attempts", "answered 423");
    assertThat(api.requests()).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "2m # PT2M",
        ".delay # PT1.5S",
        "'\"{{ .ms / 1000 }}\"' # PT0.25S",
        "$headers.reset # PT40S",
        ".absent # PT0S"
      })
  void aWaitIsADurationOrJq(String wait, Duration expected) throws InterruptedException {
    api.answer(
        request ->
            exchange -> {
              exchange.getResponseHeaders().add("Reset", "40");
              Response.json("{\"delay\":\"1.5s\",\"ms\":250}").writeTo(exchange);
            });
    Node root = Node.parse("responses:\n- when: 'true'\n  then: throttle\n  wait: " + wait);

    assertThat(ResponseRules.parse(Node.parse("{}"), root).judge(start("").get()).leastWait())
        .isEqualTo(expected);
  }

  @Test
  void aRuleThatPassesALimitIsNotTakenForOneThatDoesNotApply() {
    api.answerInTurn(OK);

    assertThatThrownBy(start("responses: {when: 'until(false; .)', then: fail}")::get)
        .hasMessageContaining("limit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "then: retry, wait: soon | unknown function soon/0",
        "then: retry, attempts: 0 | must be from 1",
        "then: skip, attempts: 2 | goes with retry"
      })
  void aMistakeFailsValidation(String rule, String problem) {
    assertThatThrownBy(() -> validate(config("responses: {when: 'true', " + rule + "}")))
        .hasMessageContaining(problem);
  }
}
