package io.millrace.common.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.FakeApi.Response;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest extends ClientFixture {
  private static final String LOGIN =
      "auth: {type: session, login: {method: POST, path: /login, body: {user: '{{ $username }}', pass: '{{ $password }}'}}";
  private static final String[] USER = {"auth.username", "ann", "auth.password", "pa\"ss-word"};

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "} | 302 | Cookie | sid=cookie-number-2; lang=en",
        ", token: .id, header: X-Session} | 200 | X-Session | session-number-2",
        ", token: '$headers[\"x-id\"]'} | 200 | Authorization | Bearer header-number-2"
      })
  void logsInAgainWhenTheSessionEnds(String rest, int status, String header, String expected)
      throws InterruptedException {
    AtomicInteger logins = new AtomicInteger();
    api.answer(
        request -> {
          if (!request.uri().getPath().equals("/login")) {
            return expected.equals(request.headers().get(header)) ? OK : Response.status(401, "");
          }
          int number = logins.incrementAndGet();
          return Response.status(status, "{\"id\":\"session-number-" + number + "\"}")
              .header("Location", "/home")
              .header("X-Id", "header-number-" + number)
              .header("Set-Cookie", "old=gone; Max-Age=0")
              .header("Set-Cookie", "lang=en")
              .header("Set-Cookie", "sid=cookie-number-" + number + "; HttpOnly");
        });
    Caller caller = start(LOGIN + rest, USER);

    caller.get();
    caller.get();

    assertThat(logins).hasValue(2);
    assertThat(api.requests().get(0).body())
        .isEqualTo("{\"user\":\"ann\",\"pass\":\"pa\\\"ss-word\"}");
    assertThat(caller.task().redactor().redact(expected + " then"))
        .doesNotContain("number")
        .endsWith(" then");
  }

  @Test
  void aSessionEndsByTheClock() {
    api.answerInTurn(Response.json("{\"id\":\"session\",\"ttl\":50}"));
    Caller caller = start(LOGIN + ", token: .id, expires_in: .ttl / 1000}", USER);

    await()
        .untilAsserted(
            () -> {
              caller.get();
              assertThat(api.requests())
                  .filteredOn(request -> request.method().equals("POST"))
                  .hasSizeGreaterThan(1);
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 403})
  void aLoginThatGivesNoTokenFailsWithItsErrorAlone(int status) {
    api.answerInTurn(
        Response.status(status, "{\"error\":\"wrong pa\\\"ss-word\",\"id\":\"unlearned\"}"));

    assertThatThrownBy(start(LOGIN + ", token: .id.value}", USER)::get)
        .hasMessageEndingWith("/login answered " + status + " and gave no token: wrong [redacted]");
    assertThat(api.requests()).hasSize(1);
  }

  @Test
  void whatTheLoginUsesIsRequired() {
    assertThatThrownBy(() -> validate(config(LOGIN + "}", "auth.username", "ann")))
        .hasMessageContaining("auth.password: is required");
  }
}
