package io.millrace.common.adapter;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Node;
import io.millrace.common.config.Resources;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the manifest that a connector's settings name, and applies their changes to it. */
public final class Manifests {
  public static final String ADAPTER = "adapter";
  public static final String MANIFEST = "adapter.manifest";
  public static final List<String> BUILT_IN =
      List.of(
          "hubspot",
          "stripe",
          "github",
          "zoho",
          "xero",
          "chartmogul",
          "gmail",
          "google-ads",
          "twitter",
          "federal-register",
          "nvd",
          "cisa-kev",
          "openalex",
          "sec-edgar",
          "arxiv",
          "hn-algolia",
          "semantic-scholar",
          "reddit");

  static final String SET_PREFIX = "adapter.set.";

  private Manifests() {}

  public static Manifest builtIn(String id) {
    return of(Map.of(ADAPTER, id));
  }

  public static Manifest of(Map<String, String> properties) {
    String id = requireNonNullElse(properties.get(ADAPTER), "").strip();
    String text = requireNonNullElse(properties.get(MANIFEST), "");
    if (id.isEmpty() == text.isBlank()) {
      throw new SettingException(
          ADAPTER, "set either this (" + String.join(", ", BUILT_IN) + ") or " + MANIFEST);
    }
    if (!id.isEmpty() && !BUILT_IN.contains(id) && !JavaAdapters.ids().contains(id)) {
      throw new SettingException(
          ADAPTER,
          "unknown adapter '"
              + id
              + "'; "
              + Suggestions.hint(
                  id, Stream.concat(BUILT_IN.stream(), JavaAdapters.ids().stream()).toList()));
    }
    Node root = SettingException.blame(MANIFEST, () -> Node.parse(id.isEmpty() ? text : text(id)));
    SortedMap<String, String> changes = Settings.under(SET_PREFIX, properties);
    // A built-in manifest is right until it is changed.
    String culprit = id.isEmpty() || changes.isEmpty() ? MANIFEST : SET_PREFIX + changes.firstKey();
    return SettingException.blame(culprit, () -> parse(changed(root, changes)));
  }

  /** Empty where the settings name none, or one with a mistake, which validation reports. */
  public static Optional<Manifest> find(Map<String, String> properties) {
    try {
      return Optional.of(of(properties));
    } catch (SettingException e) {
      return Optional.empty();
    }
  }

  /** Reads a manifest as its author wrote it, with its vars. */
  public static Manifest parse(Node root) {
    return Manifest.parse(Vars.expand(root));
  }

  /** The document of a built-in or a Java adapter, with its vars written out. */
  static Node document(String id) {
    return Vars.expand(Node.parse(text(id)));
  }

  private static String text(String id) {
    return JavaAdapters.find(id)
        .map(Adapter::manifest)
        .orElseGet(() -> Resources.text(Manifests.class, id + ".yaml"));
  }

  private static Node changed(Node root, Map<String, String> changes) {
    Node changed = root;
    for (Map.Entry<String, String> change : changes.entrySet()) {
      changed = changed.with(List.of(change.getKey().split("\\.", -1)), value(change.getValue()));
    }
    return changed;
  }

  // A template or a selector would need quotes in YAML, which nobody expects of a setting.
  private static @Nullable Object value(String text) {
    boolean isYaml = text.matches("(?s)\\{[^{].*|\\[.*|[\\w.-]+");
    return isYaml ? Node.parse(text).value() : text;
  }
}
