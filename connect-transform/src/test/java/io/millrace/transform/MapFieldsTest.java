package io.millrace.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class MapFieldsTest {
  @Test
  void mapsPathsAndMakesTheKey() {
    MapFields<SinkRecord> transform = new MapFields.Value<>();
    transform.configure(
        Map.of(
            "key",
            "id",
            "fields",
            "{id: No, email: {from: contact.email, steps: [trim, lowercase]}, city: City}"));
    Object value = Map.of("No", 7L, "contact", Map.of("email", " A@B.example "));

    SinkRecord mapped = transform.apply(new SinkRecord("t", 0, null, null, null, value, 0));

    assertThat(mapped.key()).isEqualTo(Map.of("id", 7L));
    assertThat(mapped.value()).isEqualTo(Map.of("id", 7L, "email", "a@b.example"));
  }
}
