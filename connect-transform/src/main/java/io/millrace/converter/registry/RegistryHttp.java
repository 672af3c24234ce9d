package io.millrace.converter.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import io.millrace.common.config.SettingException;
import io.millrace.common.http.Credential;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Tls;
import io.millrace.common.http.Transport;
import io.millrace.common.task.Outage;
import io.millrace.common.value.JsonWriter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a call to each of the registry's URLs in turn, and decides what a failure means. Only the
 * registry's verdict on a schema is a {@link DataException}. All else is retriable, since Connect
 * would dead-letter a good record for any other exception. Neither carries a cause or a secret.
 */
final class RegistryHttp {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryHttp.class);
  private static final MediaType JSON = MediaType.get("application/vnd.schemaregistry.v1+json");
  private static final int LONGEST_REASON = 4000;

  private final List<HttpUrl> urls;
  private final Transport transport;
  private final Authorization authorization;
  private final Headers headers;
  private final RetryPolicy<Object> retries;

  private volatile int preferred;

  RegistryHttp(AbstractConfig config) {
    urls = RegistrySettings.urls(config);
    transport = new Transport(client(config));
    authorization = new Authorization(config, urls, transport);
    headers = headers(config);
    retries = retries(config);
  }

  /** The parser throws {@link IllegalArgumentException} for a reply that is not a registry's. */
  <T> T send(Call call, Function<Map<?, ?>, T> parser) {
    try {
      return Failsafe.with(retries).get(() -> sendToAny(call, parser));
    } catch (FailsafeException e) {
      String reason =
          e.getCause() instanceof IOException outage ? outage.getMessage() : "interrupted";
      String message = "Cannot " + call.purpose() + " for now: " + reason;
      // Connect logs its own retries only at TRACE.
      LOG.warn("{}", message);
      throw new RetriableException(message);
    }
  }

  void close() {
    authorization.close();
    transport.close();
  }

  private <T> T sendToAny(Call call, Function<Map<?, ?>, T> parser)
      throws IOException, InterruptedException {
    StringJoiner failures = new StringJoiner("; ");
    int first = preferred;
    for (int i = 0; i < urls.size(); i++) {
      preferred = (first + i) % urls.size();
      HttpUrl url = urls.get((first + i) % urls.size());
      try {
        Credential credential = authorization.credential(url);
        Reply reply = transport.send(credential.sign(request(call, url)), Reply::read);
        if (reply.succeeded()) {
          return parser.apply(reply.body());
        }
        if (reply.isVerdict(call.path().contains(Registry.GUIDS))) {
          throw new DataException(
              "Cannot " + call.purpose() + ": the registry answered " + safe(reply.reason()));
        }
        if (reply.status() == 401) {
          authorization.refused(credential);
        }
        failures.add(withoutLogin(url) + " answered " + safe(reply.reason()));
      } catch (DataException verdict) {
        throw verdict;
      } catch (NoReply | Outage | ConnectException | IllegalArgumentException e) {
        failures.add(withoutLogin(url) + ": " + safe(authorization.redactor().describe(e)));
      }
    }
    throw new IOException(failures.toString());
  }

  private Request request(Call call, HttpUrl registry) {
    HttpUrl.Builder url = withoutLogin(registry).newBuilder();
    call.path().forEach(url::addPathSegment);
    call.query().forEach(url::addQueryParameter);
    Request.Builder request = new Request.Builder().url(url.build()).headers(headers);

    if (!call.body().isEmpty()) {
      request.post(RequestBody.create(JsonWriter.text(call.body()).getBytes(UTF_8), JSON));
    }
    return request.build();
  }

  private String safe(String text) {
    return authorization.redactor().excerpt(text, LONGEST_REASON);
  }

  private static HttpUrl withoutLogin(HttpUrl url) {
    return url.newBuilder().username("").password("").build();
  }

  private static OkHttpClient.Builder client(AbstractConfig config) {
    Duration connect = Duration.ofMillis(config.getInt(RegistrySettings.CONNECT_TIMEOUT));
    Duration read = Duration.ofMillis(config.getInt(RegistrySettings.READ_TIMEOUT));
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .connectTimeout(connect)
            .readTimeout(read)
            .callTimeout(connect.plus(read));
    String proxy = config.getString(RegistrySettings.PROXY_HOST);
    if (!proxy.isEmpty()) {
      int port = config.getInt(RegistrySettings.PROXY_PORT);
      InetSocketAddress address =
          SettingException.blame(
              RegistrySettings.PROXY_PORT, () -> InetSocketAddress.createUnresolved(proxy, port));
      client.proxy(new Proxy(Proxy.Type.HTTP, address));
    }
    return Tls.configure(client, config.originals(), RegistrySettings.PREFIX);
  }

  private static Headers headers(AbstractConfig config) {
    Headers.Builder headers = new Headers.Builder().add("Accept", JSON + ", application/json");
    Map.of(
            RegistrySettings.CLUSTER,
            "target-sr-cluster",
            RegistrySettings.IDENTITY_POOL,
            "Confluent-Identity-Pool-Id")
        .forEach(
            (setting, header) -> {
              if (!config.getString(setting).isEmpty()) {
                SettingException.blame(
                    setting, () -> headers.add(header, config.getString(setting)));
              }
            });
    return headers.build();
  }

  private static RetryPolicy<Object> retries(AbstractConfig config) {
    Duration first = Duration.ofMillis(config.getInt(RegistrySettings.FIRST_WAIT));
    Duration longest = Duration.ofMillis(config.getInt(RegistrySettings.LONGEST_WAIT));
    RetryPolicyBuilder<Object> policy =
        RetryPolicy.builder()
            .handle(IOException.class)
            .withMaxRetries(config.getInt(RegistrySettings.RETRIES));
    return (first.compareTo(longest) < 0
            ? policy.withBackoff(first, longest)
            : policy.withDelay(longest))
        .withJitter(0.2)
        .build();
  }

  /** A GET, or with a body a POST. Its purpose completes the words "Cannot ...". */
  record Call(String purpose, List<String> path, Map<String, String> query, Map<String, ?> body) {}
}
