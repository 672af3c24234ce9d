package io.millrace.source.api;

import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.adapter.Offers;
import io.millrace.common.adapter.Read;
import io.millrace.common.config.Form;
import io.millrace.common.signal.Signal;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.Previewable;
import io.millrace.common.task.SourceKey;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.ReadingConnector;
import io.millrace.source.task.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Reads any HTTP API that a manifest describes. */
public class ApiSourceConnector extends ReadingConnector {
  @Override
  public ConfigDef config() {
    return Form.of(
        Api.defineAdapter(ApiSettings.define()),
        Map.of(ApiSettings.ENDPOINTS, Offers.endpoints(Manifest::reads)));
  }

  @Override
  public final Class<? extends Task> taskClass() {
    return ApiSourceTask.class;
  }

  @Override
  protected final Source source(Map<String, String> properties) {
    return new ApiSource(properties);
  }

  @Override
  public final Previewable.Plan preview(Map<String, String> config, int records) {
    boolean needsState =
        new ApiSource(complete(StateSettings.assumingTopic(config))).maySpendToken();
    // No page is asked for ahead of need.
    return Polling.preview(config, records, Map.of(Api.CONCURRENCY, "1"), needsState);
  }

  @Override
  protected final List<String> prefixes() {
    return Api.PREFIXES;
  }

  @Override
  public final SourceKey key(Map<String, String> config) {
    boolean emits = ChangeDetection.emitsDeletes(config);
    Optional<Manifest> manifest = Manifests.find(complete(config));
    Read read =
        manifest
            .flatMap(found -> found.chosen(found.reads(), ApiSettings.ENDPOINTS, config))
            .orElse(null);
    if (read == null) {
      return SourceKey.unknown(emits);
    }
    boolean deletes = emits || read.hasTombstones();
    return manifest.orElseThrow().setting(Polling.FORMAT, config).equalsIgnoreCase(Signals.FORMAT)
        ? SourceKey.ofField(deletes, Signal.DEDUP_KEY)
        : SourceKey.ofId(deletes, read.shaping().id(), read.shaping().normalize().isPresent());
  }
}
