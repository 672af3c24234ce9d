package io.millrace.bundle;

import static io.millrace.bundle.Trials.REDACTED;
import static java.util.stream.Collectors.joining;

import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.testing.Servers;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The trials of the connectors to APIs and webhooks. */
final class ApiTrials {
  /** Beside its auth, it has a secret in each place where a manifest can have one. */
  private static final String MANIFEST =
      """
      id: shop
      base_url: https://shop.invalid
      auth: %s
      params:
        key: {secret: true}
        preset:
          secret: true
          default: |-
            SECRET
      headers:
        User-Agent: '{{ $params.preset }}'
        X-Api-Key: |-
          SECRET
      webhook:
        signature: {header: X-Signature}
        subscription:
          list: {path: /hooks, select: '.items[] | select(.url == $url) | .id'}
          create: {method: POST, base_url: 'https://shop.invalid/rejected', path: /hooks, body: {secret: '{{ $secret }}'}}
          delete: {method: DELETE, path: '/hooks/{{ $id }}'}
      endpoints:
        items:
          read: {path: /items, query: {key: '{{ $params.key }}'}, records: '.items[]', id: .id}
          write: {method: POST, path: /items, body: {key: '{{ $params.key }}'}}
      """;

  private static final String BEARER = "{type: bearer}";
  private static final String OAUTH = "{type: oauth2}";

  private static final String CLIENT = "auth.client.id=app\nauth.client.secret=SECRET\n";

  private static final Map<String, String> TROUBLES =
      Map.ofEntries(
          Map.entry("refused", "/refused/items answered 401" + REDACTED),
          Map.entry("down", "/down/items answered 503" + REDACTED),
          Map.entry("page", "an HTML page" + REDACTED),
          Map.entry("garbled", "cut-off or malformed" + REDACTED),
          Map.entry("misshapen", "misshapen.*\\.items"),
          Map.entry("cut", "/cut/items got no whole reply"),
          Map.entry("redirect", "/redirect/items answered 422" + REDACTED),
          Map.entry("away", "its address holds a secret"),
          Map.entry("elsewhere", "which got no credential"),
          Map.entry("fine", "account=fine|account\":\"fine"));

  private final Trials trials;
  private final Markers markers;

  ApiTrials(Trials trials, Markers markers) {
    this.trials = trials;
    this.markers = markers;
  }

  void eachAuthInEachTrouble() throws GeneralSecurityException {
    String login = "auth.username=SECRET\nauth.password=SECRET\n";
    String issuer = "auth.token.url=API/token\n";
    inEachTrouble("bearer", BEARER, "auth.token=SECRET\naccount.refused.auth.token=SECRET");
    inEachTrouble("query", "{type: api_key, query: api_key}", "auth.token=SECRET");
    inEachTrouble("basic", "{type: basic}", login);
    inEachTrouble("client", OAUTH, issuer + CLIENT);
    inEachTrouble(
        "refresh",
        "{type: oauth2, client_auth: body, rotates: true}",
        issuer + CLIENT + "auth.refresh.token=SECRET\n" + Trials.stateTopic());
    inEachTrouble("jwt", OAUTH, issuer + "auth.client.id=app\nauth.private.key=" + privateKey());
    inEachTrouble(
        "session",
        "{type: session, token: .token, login: {method: POST, path: /login, body: ['{{ $username }}', '{{ $password }}']}}",
        login);
    inEachTrouble(
        "aws",
        "{type: aws_sigv4, region: eu-west-1, service: execute-api}",
        "auth.access.key.id=id\nauth.secret.access.key=SECRET\nauth.session.token=SECRET");
  }

  void logins() {
    for (String trouble : List.of("refused", "down", "cut", "once")) {
      api(
          "token-" + trouble,
          "ApiSource",
          OAUTH,
          "base.url=API/refused\nauth.token.url=API/"
              + trouble
              + "/NAME\n"
              + CLIENT
              + "auth.refresh.token=SECRET\n"
              + Trials.stateTopic(),
          trouble.equals("cut") ? "no known outcome" : "gave no token" + REDACTED);
    }
    String refreshing =
        "base.url=API/fine\nauth.token.url=API/token\nauth.refresh.token=SECRET\n" + CLIENT;
    api(
        "kafka-refused",
        "ApiSource",
        OAUTH,
        refreshing + kafka(true),
        "Cannot use the state topic");
    api("kafka-mistyped", "ApiSource", OAUTH, refreshing + kafka(false), "kafka.sasl.jaas.config");
  }

  void sources() {
    withToken("failed", "ApiSource", "base.url=API/refused", "answered 401" + REDACTED);
    withToken(
        "waiting",
        "ApiSource",
        "base.url=API/down\nretry.attempts=0\nretry.backoff.ms=500",
        "retrying since" + REDACTED);
    withToken(
        "stalled", "ApiSource", "base.url=API/stalled\ntimeout.ms=300", "timeout|Socket closed");
    withToken(
        "proxy",
        "ApiSource",
        "base.url=API/proxy\nproxy.url=" + trials.withLogin("API"),
        "answered 407" + REDACTED);
    withToken(
        "unreadable",
        "ApiSource",
        "base.url=API/unreadable\nerrors.topic=" + Trials.TOPICS + "NAME",
        "record" + REDACTED);
    withToken(
        "linked",
        "ApiSource",
        "base.url=API/linked\nadapter.set.endpoints.items.read.paging={type: link, stable: true}",
        "/next answered 422" + REDACTED);
    withToken(
        "position",
        "ApiSource",
        "base.url=API/position\nadapter.set.endpoints.items.read.query.since={{ $from }}\nadapter.set.endpoints.items.read.cursor={format: token, next: .next, initial: {path: /first, select: .next}}",
        "position holds a secret");
    withToken(
        "webhook",
        "WebhookSource",
        webhook() + "base.url=API/fine\nadapter.set.webhook.subscription.list.path=../garbled",
        "Cannot subscribe" + REDACTED);
    withToken(
        "webhook-create",
        "WebhookSource",
        webhook() + "base.url=API/\nadapter.set.base_url=https://shop.invalid/fine",
        "/rejected/hooks answered 422" + REDACTED);
  }

  /** Returns the port of a webhook connector that only listens. */
  int listener() {
    int port = Servers.freePort();
    trials.add(
        "listening",
        "WebhookSource",
        "host=%s\nport=%d\nsecret=SECRET\nsignature.header=X-Signature"
            .formatted(Servers.LOOPBACK, port),
        "\"id\":0,\"state\":\"RUNNING");
    return port;
  }

  void sinks() {
    withToken("sink-failed", "ApiSink", "base.url=API/refused", "answered 401" + REDACTED);
    withToken(
        "sink-rejected",
        "ApiSink",
        "base.url=API/rejected\n" + Trials.deadLetters(),
        "answered 422" + REDACTED);
    withToken(
        "sink-waiting",
        "ApiSink",
        "base.url=API/down\nretry.attempts=0\nretry.backoff.ms=500",
        "retrying since" + REDACTED);
    withToken(
        "sink-once",
        "ApiSink",
        "base.url=API/cut\nadapter.set.endpoints.items.write.repeatable=false",
        "may have acted");
    withToken(
        "sink-results",
        "ApiSink",
        "base.url=API/misshapen\nadapter.set.endpoints.items.write.results=. as $reply | {index: 0, error: $reply.items}\n"
            + Trials.deadLetters(),
        "Rejected" + REDACTED);
    withToken(
        "sink-replies",
        "ApiSink",
        "base.url=API/fine\nreply.topic=" + Trials.OUTPUT + "\n" + kafka(true),
        "Cannot use the reply topic");
  }

  /** Each built-in adapter's own connector, with all that its first endpoint needs. */
  void adapters() {
    for (String id : Manifests.BUILT_IN) {
      Manifest manifest = Manifests.builtIn(id);
      for (Plugin plugin : Plugin.all()) {
        String connector = plugin.name().replace("Connector", "");
        if (connector.matches("(?i)" + id.replace("-", "") + "(Source|Sink)")) {
          boolean isSink = connector.endsWith("Sink");
          String endpoint =
              (isSink ? manifest.writes() : manifest.reads()).keySet().iterator().next();
          StringBuilder settings = new StringBuilder(isSink ? "endpoint=" : "endpoints=");
          settings.append(endpoint).append("\nbase.url=API/refused\nauth.token.url=API/token\n");
          manifest
              .params()
              .forEach(
                  (name, param) -> {
                    if (param.isFor(endpoint) && (param.secret() || param.required())) {
                      settings.append(
                          "param."
                              + name
                              + "="
                              + (param.secret() ? "SECRET" : sample(param))
                              + "\n");
                    }
                  });
          if (!manifest.auth().isEmpty()) {
            settings.append(
                "auth.token=SECRET\nauth.username=SECRET\nauth.refresh.token=SECRET\n" + CLIENT);
          }
          trials.add(
              connector,
              connector,
              settings + Trials.stateTopic(),
              isSink ? "answered 401|Rejected" : "answered 401");
        }
      }
    }
  }

  private static String sample(Manifest.Param param) {
    return Stream.of("1234567890", "word", "a/b")
        .filter(param.pattern().map(Pattern::asMatchPredicate).orElse(any -> true))
        .findFirst()
        .orElseThrow();
  }

  private void inEachTrouble(String name, String auth, String settings) {
    String accounts =
        TROUBLES.keySet().stream()
            .map(trouble -> "account." + trouble + ".base.url=API/" + trouble + "\n")
            .collect(joining());
    api(
        name,
        "ApiSource",
        auth,
        "base.url=API/fine\naccounts="
            + String.join(",", TROUBLES.keySet())
            + "\n"
            + accounts
            + settings,
        TROUBLES.values().toArray(String[]::new));
  }

  void withToken(String name, String connector, String settings, String sign) {
    api(name, connector, BEARER, "auth.token=SECRET\n" + settings, sign);
  }

  private void api(String name, String connector, String auth, String settings, String... signs) {
    trials
        .add(name, connector, "param.key=SECRET\n" + settings, signs)
        .config()
        .put("adapter.manifest", trials.fill(name, MANIFEST.formatted(auth)));
  }

  /** The broker speaks no SASL. Where the quotes are not escaped, Kafka cannot parse the login. */
  private String kafka(boolean isEscaped) {
    String password =
        isEscaped
            ? markers.next().replaceAll("[\"\\\\]", "\\\\$0")
            : markers.next().replace("\"", "\" ").replaceAll("[%@:'\\\\;<]", "");
    return Trials.stateTopic()
        + """
        kafka.security.protocol=SASL_PLAINTEXT
        kafka.sasl.mechanism=PLAIN
        kafka.request.timeout.ms=1000
        kafka.default.api.timeout.ms=1000
        kafka.ssl.key.password=SECRET
        kafka.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="me" password="%s";
        """
            .formatted(markers.provided(password));
  }

  static String webhook() {
    return "host=%s\nport=%d\npublic.url=https://hooks.invalid/\nsecret=SECRET\nsecret.previous=SECRET\n"
        .formatted(Servers.LOOPBACK, Servers.freePort());
  }

  private String privateKey() throws GeneralSecurityException {
    byte[] key = KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded();
    return markers.providedPem(
        "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getEncoder().encodeToString(key)
            + "\n-----END PRIVATE KEY-----");
  }
}
