package io.millrace.common.config;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One place in a YAML or JSON document. Each accessor that fails names the place. */
public final class Node {
  /** Kafka holds no longer settings by default. */
  public static final int MAX_CHARACTERS = 1 << 20;

  private final String path;
  private final @Nullable Object value;
  private final Map<String, Integer> lines;

  Node(String path, @Nullable Object value, Map<String, Integer> lines) {
    this.path = path;
    this.value = value;
    this.lines = lines;
  }

  public static Node parse(String yaml) {
    return YamlTree.parse(yaml);
  }

  static String join(String path, String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  public String path() {
    return path;
  }

  /** A map, list, string, long, decimal or boolean; null where the document has nothing. */
  public @Nullable Object value() {
    return value;
  }

  public boolean isPresent() {
    return value != null;
  }

  public DocumentException error(String problem) {
    return new DocumentException(path, lines.get(path), problem);
  }

  /** The error for a name that is not among the valid ones. It quotes only {@code what}. */
  public DocumentException unknown(String what, String given, Collection<String> valid) {
    return new DocumentException(
        path, lines.get(path), "unknown " + what + "; " + Suggestions.hint(given, valid), valid);
  }

  /** The value under a key, which may be absent. */
  public Node get(String key) {
    return new Node(join(path, key), map().get(key), lines);
  }

  /** Refuses any key but these. */
  public Node allow(String... keys) {
    List<String> allowed = List.of(keys);
    fields()
        .forEach(
            (key, field) -> {
              if (!allowed.contains(key)) {
                throw field.unknown("key", key, allowed);
              }
            });
    return this;
  }

  /** The fields in the document's order; none where this is absent. */
  public Map<String, Node> fields() {
    Map<String, Node> fields = new LinkedHashMap<>();
    for (Object key : map().keySet()) {
      fields.put(String.valueOf(key), get(String.valueOf(key)));
    }
    return fields;
  }

  /** The items of a list. A lone value counts as a list of one, and an absent one as empty. */
  public List<Node> items() {
    if (!(value instanceof List<?> list)) {
      return isPresent() ? List.of(this) : List.of();
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> new Node(path + "[" + i + "]", list.get(i), lines))
        .toList();
  }

  public Node required() {
    if (value == null) {
      throw error("is required");
    }
    return this;
  }

  public String text() {
    if (value == null) {
      throw error("is required");
    }
    if (value instanceof Map || value instanceof List) {
      throw error("expected a single value; put it in quotes if it begins with { or [");
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  public long number() {
    if (value instanceof Long number) {
      return number;
    }
    throw error("expected a whole number");
  }

  public int number(int least, int most) {
    if (number() < least || number() > most) {
      throw error("must be from " + least + " to " + most);
    }
    return (int) number();
  }

  public boolean flag(boolean ifAbsent) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    if (isPresent()) {
      throw error("expected true or false");
    }
    return ifAbsent;
  }

  /** The constant whose name, in lower case, is this text. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    Map<String, E> choices = new HashMap<>();
    for (E constant : type.getEnumConstants()) {
      choices.put(constant.name().toLowerCase(Locale.ROOT), constant);
    }
    E chosen = choices.get(text().toLowerCase(Locale.ROOT));
    if (chosen == null) {
      throw unknown("value '" + text() + "'", text(), choices.keySet());
    }
    return chosen;
  }

  public <E extends Enum<E>> E choiceOr(E ifAbsent) {
    return isPresent() ? choice(ifAbsent.getDeclaringClass()) : ifAbsent;
  }

  /** Parses the text, and gives a parser's {@link IllegalArgumentException} this place. */
  public <T> T as(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  public <T> Optional<T> optional(Function<Node, T> reader) {
    return isPresent() ? Optional.of(reader.apply(this)) : Optional.empty();
  }

  /** Refuses a document of a later format than {@code newest}. */
  public void checkVersion(int newest) {
    Node version = get("version");
    if (version.isPresent() && (version.number() < 1 || version.number() > newest)) {
      throw version.error(
          "this release reads format "
              + newest
              + ", not "
              + version.number()
              + "; upgrade Millrace");
    }
  }

  /** A copy with one value set; missing objects on the way to it are made. */
  public Node with(List<String> keys, @Nullable Object replacement) {
    if (keys.isEmpty()) {
      return new Node(path, replacement, lines);
    }
    Map<Object, @Nullable Object> copy = new LinkedHashMap<>(map());
    copy.put(keys.get(0), get(keys.get(0)).with(keys.subList(1, keys.size()), replacement).value);
    return new Node(path, copy, lines);
  }

  private Map<?, ?> map() {
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    if (isPresent()) {
      throw error("expected keys and values");
    }
    return Map.of();
  }
}
