package io.millrace.converter;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;

class ConverterDocsTest {
  @Test
  void theManualNamesEveryConverterAndSetting() throws IOException {
    String manual = Files.readString(Shared.checkout().resolve("docs/converters.md"));
    List<Converter> converters =
        ServiceLoader.load(Converter.class).stream()
            .filter(provider -> provider.type().getName().startsWith("io.millrace."))
            .map(ServiceLoader.Provider::get)
            .toList();

    assertThat(converters).hasSize(2);
    for (Converter converter : converters) {
      assertThat(manual).contains("value.converter=" + converter.getClass().getName());
      for (String name : converter.config().names()) {
        assertThat(manual).contains("`" + name.replaceFirst("\\.ssl\\..*", ".ssl.*") + "`");
      }
    }
  }
}
