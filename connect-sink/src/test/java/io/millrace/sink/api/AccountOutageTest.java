package io.millrace.sink.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.FakeApi.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class AccountOutageTest extends SinkFixture {
  @Test
  void accountsThatAreOutOfReachDoNotHoldUpAnother() {
    AtomicInteger written = new AtomicInteger();
    api.answer(
        request -> {
          boolean isUp = "Bearer token-up".equals(request.headers().get("Authorization"));
          written.addAndGet(isUp ? 1 : 0);
          return Response.status(isUp ? 200 : 500, "{}");
        });
    start(
        PUT,
        "accounts",
        "down,gone,up",
        "auth.token",
        "token-other",
        "account.up.auth.token",
        "token-up",
        "retry.backoff.ms",
        "1000");
    List<SinkRecord> records = new ArrayList<>();
    for (String account : List.of("down", "gone", "up")) {
      // The accounts use the same keys.
      for (SinkRecord record : numbered(40)) {
        record.headers().addString("millrace.account", account);
        records.add(record);
      }
    }

    worker.put(records);

    FakeWorker.eventually().until(() -> written.get() == 40);
    assertThat(worker.committable()).isZero();
  }
}
