package io.millrace.transform.mapping;

import io.millrace.common.config.Node;
import io.millrace.common.schema.Schemas;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.Members;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a step, and decides which parts of a value it applies to. */
final class Steps {
  private static final int MAX_GROWTH = 1 << 24;

  private enum Name {
    TRIM,
    LOWERCASE,
    UPPERCASE,
    REPLACE,
    PREFIX,
    SUFFIX,
    EXTRACT,
    PAD,
    HASH,
    MASK,
    SPLIT,
    JOIN
  }

  /** A change of one text. */
  interface Edit {
    @Nullable Object apply(String text);
  }

  private Steps() {}

  /** Reads {@code name} or {@code {name: options}}. */
  static Stage read(Node step) {
    if (!(step.value() instanceof Map<?, ?> named)) {
      String name = step.choice(Name.class).name().toLowerCase(Locale.ROOT);
      return read(step.with(List.of(), Collections.singletonMap(name, null)));
    }
    if (named.size() != 1) {
      throw step.error("a step is one name, or one name with its options: {pad: {width: 5}}");
    }
    String key = String.valueOf(named.keySet().iterator().next());
    Node options = step.get(key);
    Name name = step.with(List.of(), key).choice(Name.class);
    return switch (name) {
      case TRIM -> cleaning(withoutOptions(options, Texts::trim));
      case LOWERCASE -> cleaning(withoutOptions(options, text -> text.toLowerCase(Locale.ROOT)));
      case UPPERCASE -> cleaning(withoutOptions(options, text -> text.toUpperCase(Locale.ROOT)));
      case REPLACE -> cleaning(TextEdits.replace(options));
      case PREFIX -> rewriting(key, options.text()::concat);
      case SUFFIX -> rewriting(key, TextEdits.suffix(options.text()));
      case EXTRACT -> rewriting(key, TextEdits.extract(options));
      case PAD -> rewriting(key, TextEdits.pad(options));
      case HASH -> hashing(key, Concealment.hash(options));
      case MASK -> rewriting(key, Concealment.mask(options));
      case SPLIT -> splitting(TextEdits.split(options));
      case JOIN -> joining(options.text());
    };
  }

  /** The texts of the items that are not null, with a separator between them. */
  static String join(List<?> items, String separator) {
    StringJoiner joined = new StringJoiner(separator);
    for (Object item : items) {
      if (item != null) {
        joined.add(Values.text(item));
      }
    }
    return joined.toString();
  }

  /** Replacing can multiply a text's length. */
  static void checkGrowth(String original, long length) {
    if (length > original.length() && length > MAX_GROWTH) {
      throw new IllegalArgumentException(
          "replace would grow the text past the limit of " + MAX_GROWTH + " characters");
    }
  }

  private static Edit withoutOptions(Node options, Edit edit) {
    if (options.isPresent()) {
      throw options.error("takes no options");
    }
    return edit;
  }

  /** Changes text at any depth. A number stays one, or a locale would misread its digits. */
  private static Stage cleaning(Edit edit) {
    Leaves.Change leaf = value -> value instanceof String text ? edit.apply(text) : value;
    return (column, input) -> {
      Column source = Schemas.is(column.itemSchema(), Schema.Type.STRING) ? column : column.open();
      return source.map(value -> Leaves.change(value, leaf), source.shape());
    };
  }

  /** Makes new text of any single value. An empty cell stays empty, so that it is still missing. */
  private static Stage rewriting(String step, Edit edit) {
    return (column, input) ->
        column.mapItems(
            value -> Texts.isBlank(value) ? value : edit.apply(text(step, value)),
            Schema.OPTIONAL_STRING_SCHEMA);
  }

  private static Stage hashing(String step, Function<Optional<Password>, Edit> hash) {
    return (column, input) -> rewriting(step, hash.apply(input.hashSecret())).apply(column, input);
  }

  private static Stage splitting(Function<String, List<String>> split) {
    return (column, input) ->
        column.mapItems(
            value ->
                Texts.isBlank(value)
                    ? new ArrayList<>()
                    : new ArrayList<>(split.apply(text("split", value))),
            Schemas.list(Schema.OPTIONAL_STRING_SCHEMA));
  }

  private static Stage joining(String separator) {
    return (column, input) ->
        column.map(
            value -> value instanceof List<?> items ? join(items, separator) : text("join", value),
            new Shape.Fixed(Schema.OPTIONAL_STRING_SCHEMA));
  }

  private static String text(String step, Object value) {
    if (!(value instanceof String) && Members.isObject(value)) {
      throw new IllegalArgumentException(
          step + " cannot be applied to an object; name one of its fields");
    }
    return Values.text(value);
  }
}
