package io.millrace.source.webhook;

import io.millrace.common.adapter.Accounts;
import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Params;
import io.millrace.common.adapter.Subscription;
import io.millrace.common.auth.Credentials;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Validation;
import io.millrace.common.expression.Variables;
import io.millrace.common.state.StateSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/**
 * The settings of a connector that subscribes: it has a public address, and the API's credentials.
 */
record Subscribing(
    Subscription requests,
    Api api,
    StateSettings state,
    String url,
    Variables variables,
    List<String> firstEvents) {
  private static final String EVENTS = "events";
  private static final Pattern OWN_SETTING =
      Pattern.compile("events|concurrency|(auth|ssl|rate)\\..+|(base|proxy)\\.url");

  static ConfigDef define(ConfigDef definition) {
    return Api.define(definition)
        .define(
            EVENTS,
            ConfigDef.Type.LIST,
            "",
            ConfigDef.Importance.MEDIUM,
            "The kinds of event to subscribe to; by default the manifest's.");
  }

  static Optional<Subscribing> of(
      Sender sender, Listening listening, Settings settings, Map<String, String> properties) {
    if (Validation.PREVIEW.equals(properties.get(Validation.ACTION))) {
      return Optional.empty();
    }
    if (!settings.getList(Accounts.SETTING).isEmpty()) {
      throw new SettingException(Accounts.SETTING, "each needs a webhook connector of its own");
    }
    Optional<Subscription> requests = sender.webhook().subscription();
    boolean mayCall =
        new Credentials(settings).anySetting().isPresent()
            || sender.manifest().filter(manifest -> manifest.auth().isEmpty()).isPresent();
    if (requests.isEmpty() || listening.publicUrl().isEmpty() || !mayCall) {
      for (String name : Settings.under("", properties).keySet()) {
        if (OWN_SETTING.matcher(name).matches()) {
          throw new SettingException(name, "is only for subscribing, " + obstacle(name, requests));
        }
      }
      return Optional.empty();
    }
    Api api = new Api(sender.manifest().orElseThrow(), settings, properties);
    Params.requireOne(sender.manifest().orElseThrow(), requests.get().params(), api.params());
    List<String> events = settings.getList(EVENTS);
    String url = listening.publicUrl().get();
    Subscribing subscribing =
        new Subscribing(
            requests.get(),
            api,
            new StateSettings(settings, properties),
            url,
            api.variables()
                .with("url", url)
                .with("secret", settings.secret(Setup.SECRET).orElse(null))
                .with("events", events.isEmpty() ? null : events),
            events.isEmpty() ? sender.webhook().events() : events);
    subscribing.check();
    return Optional.of(subscribing);
  }

  /** Unless the user names events, only a new subscription gets any: an old one keeps its own. */
  Variables forCreation() {
    return variables.with("events", firstEvents);
  }

  /** Whether the API chooses the secret, and tells it only once. */
  boolean yieldsSecret() {
    return requests.secret().isPresent();
  }

  private void check() {
    SettingException.blame(
        Listening.PUBLIC_URL, () -> api.request(requests.create(), forCreation()));
    if (yieldsSecret()) {
      if (!state.hasTopic()) {
        throw new SettingException(
            StateSettings.BROKERS,
            "is required to keep the secret that this API gives a new subscription");
      }
      state.vault();
    }
  }

  private static String obstacle(String setting, Optional<Subscription> requests) {
    if (setting.startsWith("ssl.")) {
      return "which this connector does not do; the server's own is "
          + Listening.TLS_PREFIX
          + setting;
    }
    return requests.isEmpty()
        ? "for which this API has no requests; give it the address in its own settings"
        : "which needs " + Listening.PUBLIC_URL + " and the API's credentials";
  }
}
