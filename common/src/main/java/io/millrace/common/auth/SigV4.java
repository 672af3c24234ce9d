package io.millrace.common.auth;

import static java.util.stream.Collectors.joining;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Template;
import io.millrace.common.http.Bodies;
import io.millrace.common.http.Credential;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * A manifest's {@code aws_sigv4}. The keys come only from the settings: the worker's own role is
 * not lent to whoever can post a connector.
 */
public final class SigV4 implements Scheme {
  private final Template region;
  private final Template service;

  private SigV4(Node node) {
    region = Account.template(node.get("region"));
    service = Account.template(node.get("service"));
  }

  public static SigV4 parse(Node node) {
    return new SigV4(node.allow("type", "region", "service"));
  }

  @Override
  public List<String> needs(Credentials given) {
    return List.of(Credentials.ACCESS_KEY_ID, Credentials.SECRET_ACCESS_KEY);
  }

  @Override
  public Opener bind(Account account) {
    Credentials given = account.credentials();
    String id = given.get(Credentials.ACCESS_KEY_ID);
    String key = given.get(Credentials.SECRET_ACCESS_KEY);
    AwsCredentialsIdentity identity =
        given
            .find(Credentials.SESSION_TOKEN)
            .<AwsCredentialsIdentity>map(
                token -> AwsSessionCredentialsIdentity.create(id, key, token))
            .orElseGet(() -> AwsCredentialsIdentity.create(id, key));
    return Opener.fixed(new Signer(identity, text(region, account), text(service, account)));
  }

  private static String text(Template template, Account account) {
    return Account.render(() -> template.text(null, account.variables(), UnaryOperator.identity()));
  }

  private record Signer(AwsCredentialsIdentity identity, String region, String service)
      implements Credential {
    private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

    // These sign a path as it stands. All others normalize it, and encode it a second time.
    private static final Set<String> S3 =
        Set.of("s3", "s3-object-lambda", "s3-outposts", "s3express");

    @Override
    public Request sign(Request given) {
      boolean rewritesPath = !S3.contains(service);
      Request request =
          given
              .newBuilder()
              .url(rewritesPath ? legal(given.url()) : asS3Spells(given.url()))
              .build();
      byte[] body = Bodies.of(request).toByteArray();
      Request.Builder signed = request.newBuilder();
      SIGNER
          .sign(
              signing ->
                  signing
                      .identity(identity)
                      .request(describe(request))
                      .payload(() -> new ByteArrayInputStream(body))
                      .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                      .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                      .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, rewritesPath)
                      .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, rewritesPath))
          .request()
          .forEachHeader((name, values) -> signed.header(name, String.join(",", values)));
      return signed.build();
    }

    // The signer parses the path as a URI, which takes less than OkHttp sends, such as a bracket.
    private static HttpUrl legal(HttpUrl url) {
      return url.newBuilder().encodedPath(url.uri().getRawPath()).build();
    }

    // S3 checks a signature against the key with every reserved character encoded.
    private static HttpUrl asS3Spells(HttpUrl url) {
      String path =
          url.pathSegments().stream().map(SdkHttpUtils::urlEncode).collect(joining("/", "/", ""));
      return url.newBuilder().encodedPath(path).build();
    }

    private static SdkHttpRequest describe(Request request) {
      HttpUrl url = request.url();
      SdkHttpRequest.Builder described =
          SdkHttpRequest.builder()
              .method(SdkHttpMethod.fromValue(request.method()))
              .protocol(url.scheme())
              .host(url.host().contains(":") ? "[" + url.host() + "]" : url.host())
              .port(url.port())
              .encodedPath(url.encodedPath());
      for (int i = 0; i < url.querySize(); i++) {
        described.appendRawQueryParameter(url.queryParameterName(i), url.queryParameterValue(i));
      }
      // AWS wants these signed. Others are left out, as OkHttp or a proxy may change them.
      request
          .headers()
          .toMultimap()
          .forEach(
              (name, values) -> {
                if (name.startsWith("x-amz-")) {
                  described.putHeader(name, values);
                }
              });
      RequestBody body = request.body();
      Object type =
          body != null && body.contentType() != null
              ? body.contentType()
              : request.header("Content-Type");
      return (type == null ? described : described.putHeader("Content-Type", type.toString()))
          .build();
    }
  }
}
