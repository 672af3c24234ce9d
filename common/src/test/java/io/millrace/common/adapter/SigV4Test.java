package io.millrace.common.adapter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.FakeApi;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.ByteString;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SigV4Test extends ClientFixture {
  private static final String SECRET = "aws/secret+key";

  // The signature is worked out again from what arrived, as AWS does.
  @ParameterizedTest
  @CsvSource({"execute-api, /a%2520b/c%3D%255B1%255D", "s3, /a%20b/c%3D%5B1%5D"})
  void signsTheRequestAsItArrives(String service, String canonicalPath)
      throws InterruptedException {
    api.answerInTurn(OK);
    Caller caller =
        start(
            "auth: {type: aws_sigv4, region: eu-west-1, service: " + service + "}",
            "auth.access.key.id",
            "KEYID",
            "auth.secret.access.key",
            SECRET,
            "auth.session.token",
            "temporary");

    caller
        .client()
        .fetch(
            caller
                .to("/a%20b/c=[1]?z=1%2B1&a=x%20y&a=&flag")
                .header("X-Amz-Target", "List")
                .post(RequestBody.create("{\"é\":1}", MediaType.get("application/json")))
                .build());

    FakeApi.Request request = api.requests().get(0);
    String signedHeaders =
        "content-type;host;x-amz-content-sha256;x-amz-date;x-amz-security-token;x-amz-target";
    String canonical =
        String.join(
            "\n",
            "POST",
            canonicalPath,
            "a=&a=x%20y&flag=&z=1%2B1",
            Stream.of(signedHeaders.split(";", -1))
                .map(name -> name + ":" + request.headers().get(name) + "\n")
                .collect(joining()),
            signedHeaders,
            sha256(request.body()));
    String time = request.headers().get("X-Amz-Date");
    String scope = time.substring(0, 8) + "/eu-west-1/" + service + "/aws4_request";
    ByteString key = ByteString.encodeUtf8("AWS4" + SECRET);
    for (String part : scope.split("/", -1)) {
      key = ByteString.encodeUtf8(part).hmacSha256(key);
    }
    String signature =
        ByteString.encodeUtf8(String.join("\n", "AWS4-HMAC-SHA256", time, scope, sha256(canonical)))
            .hmacSha256(key)
            .hex();
    assertThat(request.headers())
        .containsEntry("X-Amz-Security-Token", "temporary")
        .containsEntry(
            "Authorization",
            "AWS4-HMAC-SHA256 Credential=KEYID/%s, SignedHeaders=%s, Signature=%s"
                .formatted(scope, signedHeaders, signature));
  }

  private static String sha256(String text) {
    return ByteString.encodeUtf8(text).sha256().hex();
  }
}
