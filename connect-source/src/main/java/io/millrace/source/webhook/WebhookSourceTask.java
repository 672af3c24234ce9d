package io.millrace.source.webhook;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Version;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** The one task of a {@link WebhookSourceConnector}. */
public final class WebhookSourceTask extends SourceTask {
  private volatile @Nullable RunningWebhook running;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> config) {
    running = new RunningWebhook(config);
    running.metrics().showIn(context);
  }

  @Override
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    return requireNonNull(running).poll();
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    requireNonNull(running).acknowledge(record, metadata != null);
  }

  @Override
  public void commit() {
    RunningWebhook started = running;
    if (started != null) {
      started.commit();
    }
  }

  @Override
  public void stop() {
    RunningWebhook started = running;
    if (started != null) {
      started.close();
    }
  }
}
