package io.millrace.cli.job;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.terminal.Failure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/** Resolves <code>${env:NAME}</code> and its like on this machine, as the embedded worker does. */
public final class References {
  private static final Pattern ANY = Pattern.compile("\\$\\{[\\w.-]+:[^}]*}");

  private References() {}

  public static boolean areIn(String value) {
    return ANY.matcher(value).find();
  }

  static String without(String value) {
    return ANY.matcher(value).replaceAll("");
  }

  /** What has no value here stays as it is. */
  public static Map<String, String> resolveKnown(Map<String, String> settings) {
    Map<String, ConfigProvider> providers =
        Map.of(
            "env",
            new EnvVarConfigProvider(),
            "file",
            new FileConfigProvider(),
            "directory",
            new DirectoryConfigProvider());
    providers.values().forEach(provider -> provider.configure(Map.of()));
    Map<String, String> resolved = new LinkedHashMap<>(settings);
    settings.forEach(
        (name, value) -> {
          try {
            if (areIn(value)) {
              resolved.putAll(
                  new ConfigTransformer(providers).transform(Map.of(name, value)).data());
            }
          } catch (ConfigException noSuchFile) {
            resolved.put(name, value);
          }
        });
    return resolved;
  }

  /** Fails where one has no value. {@code owner} is whose settings they are. */
  public static Map<String, String> resolve(String owner, Map<String, String> settings) {
    Map<String, String> resolved = resolveKnown(settings);
    settings.forEach(
        (name, given) ->
            ANY.matcher(given)
                .results()
                .map(reference -> reference.group())
                .filter(requireNonNull(resolved.get(name))::contains)
                .findFirst()
                .ifPresent(
                    reference -> {
                      throw new Failure(
                          owner + ": " + name + ": " + reference + " has no value on this machine");
                    }));
    return resolved;
  }
}
