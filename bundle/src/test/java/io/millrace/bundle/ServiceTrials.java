package io.millrace.bundle;

import static io.millrace.bundle.Trials.REDACTED;
import static java.util.stream.Collectors.joining;

import io.millrace.testing.MutualTls;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The trials of TLS, S3 and the schema registry. */
final class ServiceTrials {
  private final Trials trials;
  private final ApiTrials apis;
  private final Markers markers;

  ServiceTrials(Trials trials, ApiTrials apis, Markers markers) {
    this.trials = trials;
    this.apis = apis;
    this.markers = markers;
  }

  /** The server is trusted where a store is given, but wants the client's certificate. */
  void tls(MutualTls server, Path folder) throws IOException, GeneralSecurityException {
    String password = markers.next();
    Path store = server.copyOfStore(folder.resolve("marked.p12"), password);
    String stores =
        "%1$struststore.type=PKCS12\n%1$struststore.location=%2$s\n%1$struststore.password=%3$s\n";
    String keys = stores.replace("trust", "key") + "%1$skey.password=%3$s\n";
    BiFunction<String, String, String> under =
        (prefix, lines) -> lines.formatted(prefix + "ssl.", store, markers.provided(password));
    Map<String, String> pems = server.pemSettings();
    Function<String, String> pem =
        prefix ->
            pems.entrySet().stream()
                .map(
                    setting ->
                        prefix
                            + setting.getKey()
                            + "="
                            + (setting.getValue().equals("PEM")
                                ? "PEM"
                                : markers.providedPem(setting.getValue()))
                            + "\n")
                .collect(joining());
    String base = "base.url=" + server.url() + "\n";

    apis.withToken("tls-untrusted", "ApiSource", base + under.apply("", keys), "PKIX");
    apis.withToken(
        "tls-unwelcome", "ApiSink", base + under.apply("", stores), "got no whole reply");
    apis.withToken("tls-pem", "ApiSource", base + pem.apply(""), "answered 200");
    apis.withToken(
        "tls-locked",
        "ApiSource",
        base + under.apply("", keys) + "ssl.keystore.password=SECRET",
        "password was incorrect");
    apis.withToken(
        "listener",
        "WebhookSource",
        ApiTrials.webhook() + "base.url=API/refused\n" + under.apply("listener.", keys + stores),
        "answered 401");
    apis.withToken(
        "listener-pem",
        "WebhookSource",
        ApiTrials.webhook() + "base.url=API/refused\n" + pem.apply("listener."),
        "answered 401");
    s3(
        "s3-tls",
        "FileSource",
        "s3.endpoint=" + server.url() + "\n" + under.apply("", keys),
        "PKIX");
    String registry = "value.converter.schema.registry.";
    registry(
        "registry-tls",
        "schema.registry.url=" + server.url() + "\n" + under.apply(registry, keys + stores),
        "not a registry's");
    registry(
        "registry-pem",
        "schema.registry.url=" + server.url() + "\n" + pem.apply(registry),
        "not a registry's");
  }

  void stores() {
    s3("s3-source", "FileSource", "s3.endpoint=API", "403|InvalidToken");
    s3(
        "s3-sink",
        "FileSink",
        "s3.endpoint=API\nformat=jsonl\nroll.records=1\nproxy.url=" + trials.withLogin("API"),
        "403|InvalidToken");
  }

  void registries() {
    String refused = "answered HTTP 401" + REDACTED;
    String issuer =
        "bearer.auth.client.id=app\nvalue.converter.bearer.auth.client.secret=SECRET\nvalue.converter.bearer.auth.issuer.endpoint.url=API/";
    registry("registry-url", "schema.registry.url=" + trials.withLogin("API/refused"), refused);
    registry("registry-basic", "basic.auth.user.info=me:SECRET", refused);
    registry("registry-older", "schema.registry.basic.auth.user.info=me:SECRET", refused);
    registry(
        "registry-bearer",
        "bearer.auth.token=SECRET\nvalue.converter.schema.registry.url=API/rejected",
        "answered HTTP 422" + REDACTED);
    registry("registry-oauth", issuer + "token", refused);
    registry("registry-issuer", issuer + "refused", "gave no token" + REDACTED);
  }

  private void s3(String name, String connector, String settings, String sign) {
    trials.add(
        name,
        connector,
        "path=s3://bucket/rows\ns3.access.key.id=id\ns3.secret.access.key=SECRET\ns3.session.token=SECRET\n"
            + settings,
        sign);
  }

  private void registry(String name, String setting, String sign) {
    apis.withToken(
        name,
        "ApiSource",
        """
        base.url=API/fine
        record.format=struct
        value.converter=io.millrace.converter.RegistryAvroConverter
        value.converter.max.retries=0
        value.converter.schema.registry.url=API/refused
        value.converter."""
            + setting,
        sign);
  }
}
