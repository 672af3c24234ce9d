package io.millrace.common.auth;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Template;
import io.millrace.common.http.Bodies;
import io.millrace.common.http.Credential;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.function.UnaryOperator;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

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

    @Override
    public Request sign(Request request) {
      byte[] body = Bodies.of(request).toByteArray();
      // S3 alone signs a path as it stands.
      boolean rewritesPath = !service.equals("s3");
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
