package io.millrace.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/**
 * An HTTPS server on loopback that gives one reply. Its certificate is self-signed, names only its
 * IP address, and is also the one that it demands of a client.
 */
public final class MutualTls implements Servers.Server {
  public static final String PASSWORD = "store-s3cret";
  private static final String ALIAS = "test";

  private final Path store;
  private final KeyStore keys;
  private final HttpsServer server;

  public MutualTls(Path folder, String reply) throws IOException, GeneralSecurityException {
    store = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Child child =
        Child.start(
            new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-alias",
                ALIAS,
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:" + Servers.LOOPBACK,
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD),
            folder.resolve("keytool.log"));
    if (child.exitCode() != 0) {
      throw new AssertionError(child.output());
    }
    keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
    identity.init(keys, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = context.getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
          }
        });
    server.start();
  }

  public String url() {
    return "https://" + Servers.LOOPBACK + ":" + server.getAddress().getPort();
  }

  /** The settings by which a client trusts the server and is trusted by it, with files. */
  public Map<String, String> storeSettings(String prefix) {
    Map<String, String> settings = new HashMap<>();
    for (String kind : List.of("ssl.truststore.", "ssl.keystore.")) {
      settings.put(prefix + kind + "type", "PKCS12");
      settings.put(prefix + kind + "location", store.toString());
      settings.put(prefix + kind + "password", PASSWORD);
    }
    return settings;
  }

  /** Writes the store again, under another password. */
  public Path copyOfStore(Path file, String password) throws IOException, GeneralSecurityException {
    KeyStore copy = KeyStore.getInstance("PKCS12");
    copy.load(null, null);
    copy.setKeyEntry(
        ALIAS,
        keys.getKey(ALIAS, PASSWORD.toCharArray()),
        password.toCharArray(),
        keys.getCertificateChain(ALIAS));
    try (OutputStream out = Files.newOutputStream(file)) {
      copy.store(out, password.toCharArray());
    }
    return file;
  }

  /** As {@link #storeSettings}, with the certificate and the key as text. */
  public Map<String, String> pemSettings() throws GeneralSecurityException {
    String certificate = pem("CERTIFICATE", keys.getCertificate(ALIAS).getEncoded());
    return Map.of(
        "ssl.truststore.type",
        "PEM",
        "ssl.truststore.certificates",
        certificate,
        "ssl.keystore.type",
        "PEM",
        "ssl.keystore.certificate.chain",
        certificate,
        "ssl.keystore.key",
        pem("PRIVATE KEY", keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----"
        .formatted(label, Base64.getEncoder().encodeToString(bytes));
  }
}
