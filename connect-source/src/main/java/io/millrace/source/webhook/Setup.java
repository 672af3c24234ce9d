package io.millrace.source.webhook;

import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Signature;
import io.millrace.common.adapter.Webhook;
import io.millrace.common.config.Choices;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Patience;
import io.millrace.common.value.JsonReader;
import io.millrace.source.task.RecordFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/**
 * One connector's checked settings. Making one connects to nothing.
 *
 * @param signature empty where unsigned requests are taken
 * @param secrets the present one first
 */
record Setup(
    Listening listening,
    Webhook webhook,
    Variables variables,
    Optional<Signature> signature,
    List<String> secrets,
    Optional<Subscribing> subscribing,
    String topic,
    RecordFormat format,
    JsonReader json,
    RecordLimit recordLimit,
    Patience patience,
    Redactor redactor) {
  static final String SECRET = "secret";

  private static final String PREVIOUS_SECRET = "secret.previous";
  private static final String REQUIRED = "signature.required";
  private static final String TOPIC = "topic";
  private static final String FORMAT = "record.format";

  static ConfigDef define() {
    ConfigDef definition =
        new ConfigDef()
            .define(
                TOPIC,
                ConfigDef.Type.STRING,
                null,
                Importance.HIGH,
                "The topic, as a template with $adapter, $endpoint and $params; ADAPTER.webhooks by default.")
            .define(
                SECRET,
                ConfigDef.Type.PASSWORD,
                null,
                Importance.HIGH,
                "The secret that signs the requests.")
            .define(
                PREVIOUS_SECRET,
                ConfigDef.Type.PASSWORD,
                null,
                Importance.MEDIUM,
                "A second secret that is accepted while the sender changes over.")
            .define(
                REQUIRED,
                ConfigDef.Type.BOOLEAN,
                true,
                Importance.MEDIUM,
                "false takes unsigned requests, from anyone who can reach the port.")
            .define(
                FORMAT,
                ConfigDef.Type.STRING,
                "json",
                Choices.of("json", "struct", "raw"),
                Importance.MEDIUM,
                "json (schemaless), struct (with a schema) or raw (JSON bytes).");
    return Patience.define(Subscribing.define(Sender.define(Listening.define(definition))));
  }

  static Setup of(Map<String, String> properties) {
    Settings settings = new Settings(define(), properties);
    Listening listening = Listening.of(settings, properties);
    Sender sender = Sender.of(settings, properties);
    Optional<Subscribing> subscribing = Subscribing.of(sender, listening, settings, properties);
    Variables variables = Variables.NONE.with("params", sender.params(properties));
    RecordFormat format = RecordFormat.valueOf(settings.getString(FORMAT).toUpperCase(Locale.ROOT));
    List<String> secrets =
        Stream.of(SECRET, PREVIOUS_SECRET).flatMap(name -> settings.secret(name).stream()).toList();
    return new Setup(
        listening,
        sender.webhook(),
        variables,
        signature(
            sender.webhook(),
            listening,
            subscribing.filter(Subscribing::yieldsSecret).isPresent(),
            settings),
        secrets,
        subscribing,
        topic(sender, variables, settings),
        format,
        format.reader(properties),
        RecordLimit.of(properties),
        Patience.of(settings),
        Redactor.all(
            List.of(
                Redactor.of(secrets),
                subscribing
                    .map(plan -> plan.api().redactor())
                    .orElseGet(() -> Redactor.of(sender.secretParams(properties))))));
  }

  private static Optional<Signature> signature(
      Webhook webhook, Listening listening, boolean apiGivesSecret, Settings settings) {
    List<String> given =
        Stream.of(SECRET, PREVIOUS_SECRET)
            .filter(name -> settings.secret(name).isPresent())
            .toList();
    if (!settings.getBoolean(REQUIRED)) {
      if (!given.isEmpty() || settings.text(Sender.SIGNATURE_HEADER).isPresent()) {
        throw new SettingException(
            REQUIRED, "false checks no signature, so it takes no secret and no signature.header");
      }
      return Optional.empty();
    }
    String otherwise = "; to take unsigned requests from anyone, set " + REQUIRED + "=false";
    if (!given.contains(SECRET) && !apiGivesSecret) {
      throw new SettingException(SECRET, "is required" + otherwise);
    }
    Signature signature =
        webhook
            .signature()
            .orElseThrow(
                () ->
                    new SettingException(
                        Sender.SIGNATURE_HEADER,
                        "is required, or a manifest whose webhook has a signature" + otherwise));
    if (signature.covers("url") && listening.publicUrl().isEmpty()) {
      throw new SettingException(
          Listening.PUBLIC_URL, "is required, as the sender signs the address that it calls");
    }
    given.forEach(
        name ->
            SettingException.blame(name, () -> signature.key(settings.secret(name).orElseThrow())));
    return Optional.of(signature);
  }

  private static String topic(Sender sender, Variables variables, Settings settings) {
    if (settings.text(TOPIC).isEmpty() && sender.manifest().isEmpty()) {
      throw new SettingException(TOPIC, "is required");
    }
    Variables known =
        variables
            .with("adapter", sender.manifest().map(Manifest::id).orElse(null))
            .with("endpoint", sender.endpoint().orElse("webhooks"));
    return SettingException.blame(
        TOPIC,
        () ->
            Template.topic(
                settings.text(TOPIC).orElse("{{ $adapter }}.{{ $endpoint }}"),
                Set.of("adapter", "endpoint", "params"),
                known));
  }
}
