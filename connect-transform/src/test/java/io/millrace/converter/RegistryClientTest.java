package io.millrace.converter;

import static io.millrace.converter.AvroFixture.converterAt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.storage.FileRoots;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.MutualTls;
import io.millrace.testing.Servers;
import java.io.IOError;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How the Avro converter talks to a registry, and what it makes of failures. */
class RegistryClientTest {
  @AutoClose private final AvroFixture registry = new AvroFixture();
  private final FakeApi api = registry.api;

  static Stream<Response> outages() {
    return Stream.of(
        Response.status(503, ""),
        Response.status(429, "{}"),
        Response.status(
            401, "{\"error_code\":401,\"message\":\"bad login s3cret in Basic bWU6czNjcmV0\"}"),
        Response.status(404, "<html>No such site</html>"),
        Response.status(422, "{\"error_code\":42205,\"message\":\"read-only mode\"}"),
        Response.status(302, "").header("Location", "/login"),
        Response.json("<html>Sign in</html>"),
        Response.half("{\"id\":1,\"schema\":\"\\\"int\\\"\"}", Duration.ZERO));
  }

  @ParameterizedTest
  @MethodSource("outages")
  void anOutageIsNoDataErrorKeepsItsSecretsAndPasses(Response outage) {
    Converter converter = converterAt(api.url().replace("//", "//me:s3cret@"), "max.retries", "1");
    byte[] record = registry.record("'int'", "02");
    api.answerInTurn(outage);

    assertThatThrownBy(() -> write(converter))
        .isInstanceOf(IOError.class)
        .cause()
        .hasNoCause()
        .hasMessageNotContainingAny("s3cret", "bWU6czNjcmV0");
    assertThat(api.requests()).hasSize(2);
    assertThatThrownBy(() -> converter.toConnectData("t", record)).isInstanceOf(IOError.class);

    api.answer(registry::answer);
    assertThat(write(converter)).isEqualTo(record);
    assertThat(converter.toConnectData("t", record).value()).isEqualTo(1);
  }

  @Test
  void movesOnFromASilentRegistryAndAsksOncePerSchema() {
    try (FakeApi silent = new FakeApi()) {
      silent.answerInTurn(Response.half("{}", Duration.ofMinutes(1)));
      Converter converter =
          converterAt(silent.url() + "," + api.url() + "/", "http.read.timeout.ms", "500");

      for (int i = 0; i < 3; i++) {
        assertThat(converter.toConnectData("t", write(converter)).value()).isEqualTo(1);
      }
      assertThat(silent.requests()).hasSize(1);
      assertThat(api.requests())
          .extracting(request -> request.uri().toString())
          .containsExactly(
              "/subjects/t-value/versions?normalize=false", "/schemas/ids/1?subject=t-value");
    }
  }

  @Test
  void aRunOfRefusedRecordsCostsOneCall() {
    api.answerInTurn(
        Response.status(
            409, "{\"error_code\":40901,\"message\":\"READER_FIELD_MISSING_DEFAULT_VALUE\"}"));
    Converter converter = registry.converter();

    for (int i = 0; i < 3; i++) {
      assertThatThrownBy(() -> write(converter))
          .isInstanceOf(DataException.class)
          .hasMessageContainingAll("'t-value'", "READER_FIELD_MISSING_DEFAULT_VALUE");
    }
    assertThat(api.requests()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "basic.auth.user.info, me:s3cret, Authorization, Basic bWU6czNjcmV0",
    "bearer.auth.token, abc, Authorization, Bearer abc",
    "bearer.auth.logical.cluster, lsrc-1, target-sr-cluster, lsrc-1"
  })
  void sendsCredentials(String setting, String value, String header, String expected) {
    write(registry.converter(setting, value));

    assertThat(api.requests().get(0).headers()).containsEntry(header, expected);
  }

  @Test
  void renewsAnOAuthTokenThatIsRefused() {
    try (FakeApi issuer = new FakeApi()) {
      issuer.answerInTurn(
          Response.json("{\"access_token\":\"old\"}"),
          Response.json("{\"access_token\":\"new\",\"expires_in\":3600}"));
      api.answer(
          request ->
              request.headers().get("Authorization").equals("Bearer new")
                  ? registry.answer(request)
                  : Response.status(401, ""));
      Converter converter =
          registry.converter(
              "bearer.auth.issuer.endpoint.url",
              issuer.url(),
              "bearer.auth.client.id",
              "me",
              "bearer.auth.client.secret",
              "s3cret",
              "bearer.auth.scope",
              "sr");

      assertThat(converter.toConnectData("t", write(converter)).value()).isEqualTo(1);
      assertThat(issuer.requests())
          .hasSize(2)
          .allMatch(request -> request.body().equals("grant_type=client_credentials&scope=sr"));
    }
  }

  @Test
  void goesThroughAProxy() {
    try (FakeApi direct = new FakeApi()) {
      String port = String.valueOf(URI.create(api.url()).getPort());

      write(converterAt(direct.url(), "proxy.host", Servers.LOOPBACK, "proxy.port", port));

      assertThat(api.requests().get(0).uri().toString()).startsWith(direct.url());
      assertThat(direct.requests()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "schemaType":"PROTOBUF"       | is PROTOBUF, not Avro
      "ruleSet":{"domainRules":[{}]} | has rules
      """)
  void refusesToWriteInASchemaThatItCannotHonour(String member, String problem) {
    api.answerInTurn(Response.json("{\"id\":1,\"schema\":\"\"," + member + "}"));

    assertThatThrownBy(() -> write(registry.converter("use.latest.version", "true")))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void connectsWithAClientCertificate(@TempDir Path folder)
      throws IOException, GeneralSecurityException {
    System.setProperty(FileRoots.PROPERTY, folder.toString());
    try (MutualTls server = new MutualTls(folder, "{\"id\":7}")) {
      Map<String, String> settings = server.storeSettings("schema.registry.");
      settings.put("schema.registry.url", server.url());

      assertThat(write(JsonDifferentialTest.configured(new RegistryAvroConverter(), settings)))
          .asHexString()
          .isEqualTo("000000000702");
    } finally {
      System.clearProperty(FileRoots.PROPERTY);
    }
  }

  @Test
  void namesTheSchemaInAHeaderAndDropsAStaleOne() {
    Converter inHeader =
        registry.converter(
            "value.schema.id.serializer",
            "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
    Converter inPrefix = registry.converter();
    Headers headers = new RecordHeaders();

    byte[] payload = inHeader.fromConnectData("t", headers, Schema.INT32_SCHEMA, 1);

    assertThat(payload).containsExactly(2);
    assertThat(headers.lastHeader("__value_schema_id").value())
        .asHexString()
        .isEqualTo("01" + "0000000000000001".repeat(2));
    assertThat(inPrefix.toConnectData("t", headers, payload).value()).isEqualTo(1);
    inPrefix.fromConnectData("t", headers, Schema.STRING_SCHEMA, "");
    assertThat(headers).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "TopicNameStrategy, t-value",
    "io.confluent.kafka.serializers.subject.RecordNameStrategy, shop.Order",
    "TopicRecordNameStrategy, t-shop.Order"
  })
  void namesTheSubject(String strategy, String subject) {
    Schema schema = SchemaBuilder.struct().name("shop.Order").optional().build();

    registry
        .converter("value.subject.name.strategy", strategy)
        .fromConnectData("t", schema, new Struct(schema));

    assertThat(api.requests().get(0).uri()).hasPath("/subjects/" + subject + "/versions");
  }

  @ParameterizedTest
  @CsvSource({
    "schema.registry.url, ftp://me:s3cret@localhost",
    "basic.auth.user.info, s3cret",
    "bearer.auth.token, s3cret é",
    "basic.auth.credentials.source, SASL_INHERIT",
    "value.subject.name.strategy, Topic",
    "use.schema.guid, 1"
  })
  void refusesAWrongSettingWithoutQuotingSecrets(String setting, String value) {
    assertThatThrownBy(() -> registry.converter(setting, value))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith(setting)
        .hasMessageNotContaining("s3cret");
  }

  private static byte[] write(Converter converter) {
    return converter.fromConnectData("t", Schema.INT32_SCHEMA, 1);
  }
}
