package io.millrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.task.TaskServices;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

class OutletTest {
  // An exactly-once worker acknowledges equal records once, and filtered ones only with a later
  // one.
  @Test
  void aFailureFollowsTheRecordsBeforeItAlthoughNoneIsAcknowledged() throws InterruptedException {
    Map<String, String> config =
        Map.of(
            "name",
            "shop",
            "connection.url",
            "jdbc:postgresql://127.0.0.1/shop",
            "connection.user",
            "me",
            "tables",
            "orders");
    CdcSettings settings = CdcSettings.of(config);
    try (TaskServices task = TaskServices.open(config, settings.patience(), settings.redactor())) {
      Outlet outlet = new Outlet(settings, task.metrics());
      outlet.add("orders", SchemaAndValue.NULL, SchemaAndValue.NULL, null);
      outlet.flush();
      outlet.fail(new ConnectException("The slot is gone"));

      assertThat(outlet.poll()).hasSize(1);
      assertThatThrownBy(outlet::poll).hasMessage("The slot is gone");
    }
  }
}
