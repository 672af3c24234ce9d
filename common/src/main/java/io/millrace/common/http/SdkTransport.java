package io.millrace.common.http;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.EventListener;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.Okio;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * Carries the AWS SDK's requests, so that they get the same TLS settings, proxy and guard against
 * link-local addresses as all others, and can be broken off.
 */
public final class SdkTransport implements SdkHttpClient {
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private final OkHttpClient client;

  /** The timeout limits each silence, since a large file may take any time. */
  public SdkTransport(Network network, Duration timeout) {
    client =
        network
            .newClient(true)
            .connectionPool(new ConnectionPool(8, 15, TimeUnit.SECONDS))
            .connectTimeout(timeout)
            .readTimeout(timeout)
            .writeTimeout(timeout)
            .followRedirects(false)
            .eventListener(
                new EventListener() {
                  @Override
                  public void callEnd(Call call) {
                    calls.remove(call);
                  }

                  @Override
                  public void callFailed(Call call, IOException fault) {
                    calls.remove(call);
                  }
                })
            .build();
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest given) {
    Call call = client.newCall(request(given));
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        try {
          Network.GUARD.check(call.request().url().host(), false);
          calls.add(call);
          return reply(call.execute());
        } catch (LinkLocal.Refused e) {
          throw new IOException(
              new ApiRefusal(Verdict.Action.FAIL, String.valueOf(e.getMessage())));
        }
      }

      @Override
      public void abort() {
        call.cancel();
      }
    };
  }

  /** Breaks off the requests in flight. */
  public void cancel() {
    calls.forEach(Call::cancel);
  }

  @Override
  public void close() {
    cancel();
    client.connectionPool().evictAll();
  }

  private static Request request(HttpExecuteRequest given) {
    SdkHttpRequest http = given.httpRequest();
    // Left to itself, OkHttp would unpack an object that is stored as gzip.
    Request.Builder request =
        new Request.Builder().url(http.getUri().toString()).header("Accept-Encoding", "identity");
    http.forEachHeader((name, values) -> request.header(name, String.join(",", values)));
    long length = http.firstMatchingHeader("Content-Length").map(Long::parseLong).orElse(0L);
    boolean hasBody = http.method() == SdkHttpMethod.PUT || http.method() == SdkHttpMethod.POST;
    ContentStreamProvider content =
        given.contentStreamProvider().orElse(InputStream::nullInputStream);
    // Not every store answers an Expect, and the signature does not cover it.
    return request
        .removeHeader("Expect")
        .method(http.method().name(), hasBody ? new Body(content, length) : null)
        .build();
  }

  private static HttpExecuteResponse reply(Response response) throws IOException {
    // The SDK would take a gateway's page for an empty listing, or for a write that was done.
    boolean isObject =
        response.request().header("If-Match") != null && response.header("ETag") != null;
    if (response.isSuccessful()
        && !isObject
        && BodyReader.isHtml(response.peekBody(100).byteString())) {
      response.close();
      throw new IOException("the answer is an HTML page, and not the store's");
    }
    // The SDK would try to unpack the empty body of a HEAD, where the object is stored as gzip.
    boolean hasBody = !response.request().method().equals("HEAD");
    if (!hasBody) {
      response.close();
    }
    return HttpExecuteResponse.builder()
        .response(
            SdkHttpResponse.builder()
                .statusCode(response.code())
                .statusText(response.message())
                .headers(response.headers().toMultimap())
                .build())
        .responseBody(
            hasBody
                ? AbortableInputStream.create(response.body().byteStream(), response::close)
                : null)
        .build();
  }

  private static final class Body extends RequestBody {
    private final ContentStreamProvider content;
    private final long length;

    Body(ContentStreamProvider content, long length) {
      this.content = content;
      this.length = length;
    }

    @Override
    public @Nullable MediaType contentType() {
      return null;
    }

    @Override
    public long contentLength() {
      return length;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      sink.writeAll(Okio.source(content.newStream()));
    }
  }
}
