package io.millrace.common.adapter;

import static java.util.Objects.requireNonNull;

import io.millrace.common.auth.Account;
import io.millrace.common.auth.Credentials;
import io.millrace.common.auth.Scheme;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.Network;
import io.millrace.common.http.Pace;
import io.millrace.common.http.Rate;
import io.millrace.common.http.Transport;
import io.millrace.common.secret.Redactor;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.TaskServices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** A manifest with one user's address, parameters and credentials filled in. */
public final class Api {
  public static final String CONCURRENCY = "concurrency";

  private static final String BASE_URL = "base.url";
  private static final String RATE_LIMIT = "rate.limit";
  private static final String RATE_GROUP = "rate.limit.group";

  public static final List<String> PREFIXES =
      List.of(Accounts.PREFIX, Params.PREFIX, Manifests.SET_PREFIX, StateSettings.KAFKA_PREFIX);

  private final Map<String, String> params;
  private final Optional<HttpUrl> baseUrl;
  private final Optional<Rate> rate;
  private final Optional<String> rateGroup;
  private final int concurrency;
  private final String adapter;
  private final Network network;
  private final Scheme.Opener login;
  private final boolean maySpendToken;
  private final Redactor redactor;
  private final Map<String, String> identity = new TreeMap<>();

  public Api(Manifest manifest, Settings settings, Map<String, String> properties) {
    Map<String, String> given = Settings.under(Params.PREFIX, properties);
    params = Params.values(manifest, given);
    baseUrl = settings.parsed(BASE_URL, RequestTemplate::base);
    rate = settings.parsed(RATE_LIMIT, Rate::parse).or(manifest::rate);
    rateGroup = settings.text(RATE_GROUP);
    if (rateGroup.isPresent() && rate.isEmpty()) {
      throw new SettingException(
          RATE_GROUP, "needs " + RATE_LIMIT + ", as the manifest has no rate_limit");
    }
    concurrency = settings.getInt(CONCURRENCY);
    adapter = manifest.id();
    network = new Network(settings, properties);
    Credentials credentials = new Credentials(settings);
    StateSettings state = new StateSettings(settings, properties);
    Scheme scheme = Auth.choose(manifest.auth(), credentials);
    maySpendToken = scheme.maySpendToken(credentials);
    login = scheme.bind(new Account(credentials, variables(), baseUrl, state));
    List<String> secrets = new ArrayList<>(credentials.secrets());
    secrets.addAll(network.secrets());
    secrets.addAll(state.secrets());
    secrets.addAll(manifest.secrets());
    params.forEach(
        (name, value) -> {
          if (requireNonNull(manifest.params().get(name)).secret()) {
            secrets.add(value);
          } else if (given.containsKey(name)) {
            identity.put(name, value);
          }
        });
    redactor = Redactor.of(secrets);
  }

  public static ConfigDef define(ConfigDef definition) {
    return StateSettings.define(Network.define(Credentials.define(definition)))
        .define(
            BASE_URL,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "Replaces the scheme, host and port of the manifest's base_url, and its path if this has one.")
        .define(
            RATE_LIMIT,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "Replaces the manifest's rate_limit, as in 100/10s. It holds for all tasks together.")
        .define(
            RATE_GROUP,
            ConfigDef.Type.STRING,
            null,
            Importance.LOW,
            "A name under which the connectors of one worker share each account's rate limit.")
        .define(
            Accounts.SETTING,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The ids of several accounts; each has its own settings under account.ID.")
        .define(
            CONCURRENCY,
            ConfigDef.Type.INT,
            32,
            ConfigDef.Range.between(1, 1024),
            Importance.LOW,
            "The most requests that a task has in flight. It has fewer while the API throttles or slows.");
  }

  /** Adds the settings that choose the manifest, which an adapter's own connector lacks. */
  public static ConfigDef defineAdapter(ConfigDef definition) {
    return definition
        .define(
            Manifests.ADAPTER,
            ConfigDef.Type.STRING,
            null,
            Offers.adapters(),
            Importance.HIGH,
            "The id of a built-in adapter.")
        .define(
            Manifests.MANIFEST,
            ConfigDef.Type.STRING,
            null,
            Importance.HIGH,
            "A manifest's text, in place of a built-in adapter.");
  }

  /** The settings of an adapter's own connector, with what its class stands for. */
  public static Map<String, String> withAdapter(String id, Map<String, String> given) {
    Map<String, String> completed = new HashMap<>(given);
    completed.put(Manifests.ADAPTER, id);
    return completed;
  }

  /** Lists a manifest's parameters as settings, for Connect's user interfaces. */
  public static ConfigDef defineParams(ConfigDef definition, Manifest manifest) {
    manifest
        .params()
        .forEach(
            (name, param) ->
                definition.define(
                    Params.PREFIX + name,
                    param.secret() ? ConfigDef.Type.PASSWORD : ConfigDef.Type.STRING,
                    param.ifAbsent().orElse(null),
                    param.required() ? Importance.HIGH : Importance.LOW,
                    param.description()));
    return definition;
  }

  public Map<String, String> params() {
    return Collections.unmodifiableMap(params);
  }

  public Variables variables() {
    return Variables.NONE.with("params", params);
  }

  /** The parameters that the user set and that are no secret: they say what is being read. */
  public Map<String, String> identity() {
    return Collections.unmodifiableMap(identity);
  }

  public HttpUrl home(RequestTemplate request) {
    return request.home(variables(), baseUrl);
  }

  public Request request(Exchange exchange, Variables variables) {
    return exchange.request().render(home(exchange.request()), variables);
  }

  /**
   * {@code account} is empty where the connector has one; {@code tasks} of its tasks use this one.
   */
  public ApiConnection connect(TaskServices task, Duration timeout, String account, int tasks) {
    Pace.Scope scope =
        new Pace.Scope(
            adapter + " " + baseUrl.map(HttpUrl::toString).orElse(""), account, rateGroup);
    Transport transport = new Transport(network, task, timeout);
    return new ApiConnection(
        transport,
        login.open(transport.branch(), task),
        new Pace(scope, task.id(), rate, tasks, concurrency),
        task);
  }

  /** Whether connecting may use up a refresh token, so that it needs the state topic. */
  public boolean maySpendToken() {
    return maySpendToken;
  }

  public Redactor redactor() {
    return redactor;
  }
}
