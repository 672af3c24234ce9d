package io.millrace.common.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.storage.FileRoots;
import io.millrace.testing.MutualTls;
import io.millrace.testing.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import javax.net.ssl.SSLException;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @AutoClose private static MutualTls server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, GeneralSecurityException {
    server = new MutualTls(folder, "hello");
    System.setProperty(FileRoots.PROPERTY, folder.toString());
  }

  @AfterAll
  static void closeTheFolder() {
    System.clearProperty(FileRoots.PROPERTY);
  }

  @Test
  void readsNoStoreOutsideTheFileRoots(@TempDir Path elsewhere) {
    Map<String, String> settings = server.storeSettings("");
    settings.put("ssl.keystore.location", elsewhere.resolve("keys.p12").toString());

    assertThatThrownBy(() -> get(server.url(), settings))
        .hasMessageContainingAll("ssl.keystore.location", FileRoots.VARIABLE);
  }

  @Test
  void connectsWithStoresInFilesOrAsPem() throws IOException, GeneralSecurityException {
    assertThat(get(server.url(), server.storeSettings(""))).isEqualTo("hello");
    assertThat(get(server.url(), server.pemSettings())).isEqualTo("hello");
  }

  @Test
  void needsBothTrustAndAClientCertificate() {
    Map<String, String> trustOnly = server.storeSettings("");
    trustOnly.keySet().removeIf(name -> name.startsWith("ssl.keystore."));

    assertThatThrownBy(() -> get(server.url(), Map.of())).isInstanceOf(SSLException.class);
    assertThatThrownBy(() -> get(server.url(), trustOnly)).isInstanceOf(IOException.class);
  }

  @Test
  void checksTheHostNameUnlessToldNotTo() throws IOException {
    String otherName = server.url().replace(Servers.LOOPBACK, "localhost");
    Map<String, String> settings = server.storeSettings("");

    assertThatThrownBy(() -> get(otherName, settings)).hasMessageContaining("not verified");
    settings.put("ssl.endpoint.identification.algorithm", "");
    assertThat(get(otherName, settings)).isEqualTo("hello");
  }

  @Test
  void reportsAWrongPasswordWithoutIt() {
    Map<String, String> settings = server.storeSettings("");
    settings.put("ssl.keystore.password", "wrong-s3cret");

    assertThatThrownBy(() -> get(server.url(), settings))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("password was incorrect")
        .hasMessageNotContaining("s3cret");
  }

  private static String get(String url, Map<String, String> settings) throws IOException {
    OkHttpClient client = Tls.configure(new OkHttpClient.Builder(), settings, "").build();
    try (Response response = client.newCall(new Request.Builder().url(url).build()).execute()) {
      return response.body().string();
    }
  }
}
