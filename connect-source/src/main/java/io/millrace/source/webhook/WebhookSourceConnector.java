package io.millrace.source.webhook;

import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.adapter.Offers;
import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.Form;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Validation;
import io.millrace.common.config.Version;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Keyed;
import io.millrace.common.task.Patience;
import io.millrace.common.task.Previewable;
import io.millrace.common.task.SourceKey;
import io.millrace.common.task.TaskId;
import io.millrace.common.task.TaskServices;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in webhooks, and answers 2xx only once Kafka has their events. */
public final class WebhookSourceConnector extends SourceConnector implements Previewable, Keyed {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookSourceConnector.class);
  // A person waits for the removal.
  private static final int ATTEMPTS_TO_REMOVE = 3;

  private Map<String, String> properties = Map.of();

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Form.of(Setup.define(), Map.of(Sender.ENDPOINT, Offers.endpoints(Manifest::webhooks)));
  }

  @Override
  public Config validate(Map<String, String> given) {
    List<String> prefixes =
        Api.PREFIXES.stream().filter(prefix -> !prefix.startsWith("account")).toList();
    return Validation.ofSource(config(), prefixes)
        .check(
            given,
            checked -> {
              Setup.of(checked);
              refuse(checked, ConnectSettings.EXACTLY_ONCE, "required", "senders repeat webhooks");
              refuse(checked, "producer.override.acks", "0", "Kafka would confirm no event");
              refuse(
                  checked,
                  "transaction.boundary",
                  "interval",
                  "each sender would wait for the interval's end");
            });
  }

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
    return ExactlyOnceSupport.UNSUPPORTED;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return WebhookSourceTask.class;
  }

  @Override
  public void start(Map<String, String> given) {
    properties = given;
  }

  /** One task, as there is one port. */
  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return TaskId.configs(properties, 1);
  }

  @Override
  public void stop() {}

  @Override
  public boolean alterOffsets(
      Map<String, String> config, Map<Map<String, ?>, Map<String, ?>> offsets) {
    if (Validation.REMOVE.equals(config.get(Validation.ACTION))) {
      unsubscribe(config);
    }
    return true;
  }

  /** No request is confirmed, so its sender delivers it again to the real connector. */
  @Override
  public Plan preview(Map<String, String> config, int records) {
    Map<String, String> listening = new HashMap<>(config);
    listening.put(Validation.ACTION, Validation.PREVIEW);
    return new Plan(
        listening,
        false,
        false,
        "Waiting for " + records + " events, each of which is answered 503. Ctrl-C stops.");
  }

  @Override
  public SourceKey key(Map<String, String> config) {
    return Manifests.find(config)
        .flatMap(manifest -> manifest.chosen(manifest.webhooks(), Sender.ENDPOINT, config))
        .map(
            hook ->
                SourceKey.ofId(hook.deleted().isPresent(), hook.id(), hook.normalize().isPresent()))
        .orElse(SourceKey.unknown(false));
  }

  private static void unsubscribe(Map<String, String> config) {
    Setup setup = Setup.of(config);
    if (setup.subscribing().isEmpty()) {
      return;
    }
    Patience brief =
        new Patience(setup.patience().timeout(), setup.patience().firstWait(), ATTEMPTS_TO_REMOVE);
    Redactor redactor = setup.redactor();
    try (TaskServices task = TaskServices.open(config, brief, redactor);
        Subscriber subscriber = new Subscriber(setup.subscribing().get(), brief.timeout(), task)) {
      subscriber
          .unsubscribe()
          .forEach(id -> LOG.info("{}: deleted the subscription {}", task.id(), id));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while unsubscribing", e);
    } catch (RuntimeException e) {
      throw redactor.failure(e);
    }
  }

  private static void refuse(Map<String, String> given, String name, String value, String why) {
    if (ConnectSettings.has(given, name, value)) {
      throw new SettingException(name, "cannot be " + value + ", as " + why);
    }
  }
}
