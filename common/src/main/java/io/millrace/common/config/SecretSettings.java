package io.millrace.common.config;

import io.millrace.common.value.JsonWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/**
 * Finds the secrets in settings: by their type where that is known, and else by their names, also
 * those of an account, a converter, a Kafka client or a part of a manifest.
 */
public final class SecretSettings {
  private static final Pattern SOUNDS_SECRET =
      Pattern.compile(
          "(?i).*(password|passphrase|secret|token|authorization|cookie|jaas\\.config|user\\.info|(private|keystore|api)[._-]?key)");
  // These parts of a manifest hold values. Elsewhere, a key such as token holds a selector.
  private static final Pattern HOLDS_VALUES =
      Pattern.compile(
          "(^|\\.)(headers|query|body|token_params|token_headers|claims|defaults|vars)[.\\[]");
  private static final Pattern LOGIN_IN_URL =
      Pattern.compile("(?i)://[^/:@\\s]*+:[^@\\s]++@|[?&]\\w*password=[^&]");
  private static final String MANIFEST = "adapter.manifest";
  private static final String SET = "adapter.set.";

  private final BinaryOperator<String> replacement;

  private SecretSettings(BinaryOperator<String> replacement) {
    this.replacement = replacement;
  }

  /** A copy in which each secret is what {@code replacement} makes of its place and its value. */
  public static Map<String, String> replace(
      Map<String, String> settings,
      Map<String, ConfigDef.ConfigKey> known,
      BinaryOperator<String> replacement) {
    SecretSettings secrets = new SecretSettings(replacement);
    Map<String, String> replaced = new LinkedHashMap<>(settings);
    replaced.replaceAll(
        (setting, value) -> value == null ? null : secrets.inSetting(setting, value, known));
    return replaced;
  }

  /** The values of the settings whose names sound secret. */
  public static List<String> in(Map<String, ?> settings) {
    return settings.entrySet().stream()
        .filter(setting -> SOUNDS_SECRET.matcher(setting.getKey()).matches())
        .map(setting -> String.valueOf(setting.getValue()))
        .toList();
  }

  /** The secrets that stand in a manifest itself. */
  public static List<String> inManifest(Node root) {
    List<String> found = new ArrayList<>();
    new SecretSettings(
            (place, value) -> {
              found.add(value);
              return value;
            })
        .inNode(MANIFEST, root, false);
    return found;
  }

  /** Whether the text has a URL with a password in it. */
  public static boolean hasLoginInUrl(String text) {
    return LOGIN_IN_URL.matcher(text).find();
  }

  private String inSetting(String setting, String value, Map<String, ConfigDef.ConfigKey> known) {
    String name = setting.replaceFirst("^account\\.[^.]+\\.", "");
    ConfigDef.ConfigKey key = known.get(name);
    boolean isSecret =
        key == null
            ? SOUNDS_SECRET.matcher(name).matches() && !(name.startsWith(SET) && isTemplate(value))
            : key.type == ConfigDef.Type.PASSWORD;
    if (isSecret || (name.endsWith(".url") && hasLoginInUrl(value))) {
      return replacement.apply(setting, value);
    }
    return name.equals(MANIFEST) || name.startsWith(SET) ? inDocument(setting, value) : value;
  }

  /** Text that has no secret stays as its author wrote it. */
  private String inDocument(String setting, String text) {
    try {
      Node root = Node.parse(text);
      Object replaced = inNode(setting, root, false);
      return Objects.equals(replaced, root.value()) ? text : JsonWriter.text(replaced);
    } catch (DocumentException notADocument) {
      return text;
    }
  }

  private @Nullable Object inNode(String setting, Node node, boolean isMarked) {
    if (node.value() instanceof List) {
      return node.items().stream().map(item -> inNode(setting, item, false)).toList();
    }
    if (node.value() instanceof Map) {
      boolean isSecretParam = Objects.equals(node.get("secret").value(), true);
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      node.fields()
          .forEach(
              (key, field) ->
                  fields.put(key, inNode(setting, field, isSecretParam && key.equals("default"))));
      return fields;
    }
    String place = setting + "." + node.path();
    boolean isSecret =
        isMarked || (HOLDS_VALUES.matcher(place).find() && SOUNDS_SECRET.matcher(place).matches());
    return isSecret
            && node.isPresent()
            && !(node.value() instanceof Boolean)
            && !isTemplate(node.text())
        ? replacement.apply(place, node.text())
        : node.value();
  }

  private static boolean isTemplate(String value) {
    return value.matches("(?s).*(\\{\\{|<<\\w+>>).*");
  }
}
