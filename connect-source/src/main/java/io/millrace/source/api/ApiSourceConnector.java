package io.millrace.source.api;

import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Manifests;
import io.millrace.source.task.ReadingConnector;
import io.millrace.source.task.Source;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Reads any HTTP API that a manifest describes. */
public class ApiSourceConnector extends ReadingConnector {
  @Override
  public ConfigDef config() {
    return ApiSettings.define()
        .define(
            Manifests.ADAPTER,
            ConfigDef.Type.STRING,
            null,
            ConfigDef.Importance.HIGH,
            "The id of a built-in adapter.")
        .define(
            Manifests.MANIFEST,
            ConfigDef.Type.STRING,
            null,
            ConfigDef.Importance.HIGH,
            "A manifest's text, in place of a built-in adapter.");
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
  protected final List<String> prefixes() {
    return Stream.concat(Api.PREFIXES.stream(), Stream.of(ApiSettings.ACCOUNT_PREFIX)).toList();
  }
}
