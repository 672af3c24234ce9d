package io.millrace.converter.data;

import io.millrace.common.config.Suggestions;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parses a converter's settings, and logs none of their values. */
public final class ConverterSettings {
  private static final Logger LOG = LoggerFactory.getLogger(ConverterSettings.class);
  private static final Set<String> SET_BY_WORKER = Set.of("converter.type", "plugin.version");

  private ConverterSettings() {}

  /** An unknown name is only a warning: configs carry leftovers of the converter they replaced. */
  public static AbstractConfig parse(ConfigDef definition, Map<String, ?> settings) {
    for (String name : settings.keySet()) {
      if (!definition.names().contains(name) && !SET_BY_WORKER.contains(name)) {
        LOG.warn(
            "The converter has no setting '{}'; {}",
            name,
            Suggestions.hint(name, definition.names()));
      }
    }
    return new AbstractConfig(definition, settings, false);
  }
}
