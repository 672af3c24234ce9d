package io.millrace.common.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Settings;
import io.millrace.common.storage.backend.StorageSettings;
import io.millrace.common.task.Outage;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers of Amazon S3 that the store of the other tests never gives. */
class S3RulesTest {
  private static final StoredFile FILE = new StoredFile("s3://in/a.csv", 1, Instant.EPOCH, "v1");
  private static final Response FOUND = Response.status(200, "").header("ETag", "\"v1\"");

  @AutoClose private final FakeApi store = new FakeApi();

  @Test
  void anObjectThatIsReplacedJustBeforeItsDeletionStays() {
    store.answerInTurn(FOUND, error(412, "PreconditionFailed"));

    try (Storage storage = open()) {
      storage.delete(FILE);
    }

    assertThat(conditions()).containsExactly("\"v1\"");
  }

  @Test
  void aStoreWithoutConditionsStillDeletes() {
    store.answerInTurn(FOUND, error(501, "NotImplemented"), Response.status(204, ""));

    try (Storage storage = open()) {
      storage.delete(FILE);
    }

    assertThat(conditions()).containsExactly("\"v1\"", null);
  }

  @ParameterizedTest
  @CsvSource({
    "InvalidObjectState, restore",
    "RequestTimeTooSkewed, clock",
    "AccessDenied, s3.access.key.id"
  })
  void aRefusalNamesItsOwnCause(String code, String hint) {
    store.answerInTurn(error(403, code));

    try (Storage storage = open()) {
      assertThatThrownBy(() -> storage.open(FILE, 0)).hasMessageContainingAll(code, hint);
    }
  }

  @ParameterizedTest
  @CsvSource({"400, BadDigest", "400, KMS.ThrottlingException", "403, QuotaExceeded"})
  void aDamagedUploadAThrottleAndAFullQuotaAreOutages(int status, String code) {
    store.answerInTurn(Response.status(404, ""), error(status, code));

    try (Storage storage = open()) {
      assertThatThrownBy(() -> storage.create(FILE.name(), out -> out.write('a')))
          .isInstanceOf(Outage.class);
    }
  }

  @Test
  void anUploadCarriesTheDigestThatABucketWithObjectLockDemands() {
    store.answerInTurn(Response.status(404, ""), FOUND);

    try (Storage storage = open()) {
      storage.create(FILE.name(), out -> out.write('a'));
    }

    assertThat(store.requests().get(1).headers().get("Content-MD5"))
        .isEqualTo("DMF1ucDxtqgxw5niaXcmYQ==");
  }

  @Test
  void aKeyThatXmlCannotHoldIsListed() {
    store.answer(
        request ->
            Response.status(
                200,
                """
                <ListBucketResult>%s<Size>1</Size><ETag>v1</ETag>
                <LastModified>2026-01-01T00:00:00.000Z</LastModified></Contents></ListBucketResult>"""
                    .formatted(
                        "url".equals(request.query("encoding-type"))
                            ? "<EncodingType>url</EncodingType><Contents><Key>a%01+%2B.csv</Key>"
                            : "<Contents><Key>a&#x1; +.csv</Key>")));

    try (Storage storage = open()) {
      assertThat(storage.list(Location.parse("s3://in")))
          .map(StoredFile::baseName)
          .containsExactly("a\1 +.csv");
    }
  }

  @ParameterizedTest
  @CsvSource({"in, key-1", "other,"})
  void aMoveKeepsTheClassAndWithinItsBucketTheKey(String bucket, String key) {
    Response source =
        FOUND
            .header("Content-Length", "1")
            .header("x-amz-storage-class", "STANDARD_IA")
            .header("x-amz-server-side-encryption", "aws:kms")
            .header("x-amz-server-side-encryption-aws-kms-key-id", "key-1");
    store.answerInTurn(source, Response.status(404, ""), error(503, "SlowDown"));

    try (Storage storage = open()) {
      assertThatThrownBy(() -> storage.move(FILE, "s3://" + bucket + "/b.csv"))
          .isInstanceOf(Outage.class);
    }

    Map<String, String> copy = store.requests().get(2).headers();
    assertThat(copy.get("x-amz-storage-class")).isEqualTo("STANDARD_IA");
    assertThat(copy.get("x-amz-server-side-encryption-aws-kms-key-id")).isEqualTo(key);
  }

  private List<String> conditions() {
    return store.requests().stream()
        .filter(request -> request.method().equals("DELETE"))
        .map(request -> request.headers().get("If-Match"))
        .toList();
  }

  private Storage open() {
    Map<String, String> config =
        Map.of(
            "path", "s3://in",
            "s3.endpoint", store.url(),
            "s3.access.key.id", "key",
            "s3.secret.access.key", "secret-key");
    return new StorageSettings(
            new Settings(StorageSettings.define(new ConfigDef(), ""), config), config)
        .open(Duration.ofSeconds(30));
  }

  private static Response error(int status, String code) {
    return Response.status(status, "<Error><Code>" + code + "</Code></Error>");
  }
}
