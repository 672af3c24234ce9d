package io.millrace.converter.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.converter.RandomData;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SchemalessScannerTest {
  private final FieldNames names = new FieldNames();

  @Property(seed = "5", tries = 3000)
  void readsAndRefusesWhatTheFullParserDoes(@ForAll long seed) {
    RandomData data = new RandomData(seed);
    JsonOutput out = new JsonOutput();
    SchemalessWriter.at(0).write(out, data.schemaless(2));
    byte[] whole = out.drain();

    for (int i = 0; i < 10; i++) {
      byte[] json = data.damage(whole);
      assertThat(outcome(() -> SchemalessScanner.read(json, names)))
          .as(new String(json, UTF_8))
          .isEqualTo(outcome(() -> ValueReader.SCHEMALESS.read(json, 0, json.length)));
    }
  }

  @Test
  void tellsApartNamesThatShareASlot() throws IOException {
    byte[] json = "{\"customer_1_postcode\":1,\"customer_2_postcode\":2}".getBytes(UTF_8);

    assertThat(SchemalessScanner.read(json, names))
        .isEqualTo(Map.of("customer_1_postcode", 1L, "customer_2_postcode", 2L));
  }

  private static Object outcome(Callable<Object> reading) {
    try {
      return reading.call();
    } catch (Exception e) {
      return e.getClass();
    }
  }
}
