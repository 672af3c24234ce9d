package io.millrace.common.task;

import io.millrace.common.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a source's settings alone tell of its records' keys.
 *
 * @param deletes whether it sends tombstones, which have nothing but that key
 * @param isObject whether the key is an object of fields, and not a single value
 * @param fields those of the object, or the names under which a value may hold the single one;
 *     unknown where only the source can say, as with a table's primary key
 */
public record SourceKey(boolean deletes, boolean isObject, Optional<List<String>> fields) {
  private static final Pattern PATH = Pattern.compile("(\\.\\w+)+");

  /** A single value of which no more is known. */
  public static SourceKey unknown(boolean deletes) {
    return new SourceKey(deletes, false, Optional.empty());
  }

  /** The value of one field. */
  public static SourceKey ofField(boolean deletes, String name) {
    return new SourceKey(deletes, false, Optional.of(List.of(name)));
  }

  /** An object of these fields; of the primary key where there are none. */
  public static SourceKey ofObject(boolean deletes, List<String> names) {
    return new SourceKey(deletes, true, names.isEmpty() ? Optional.empty() : Optional.of(names));
  }

  /**
   * What jq selects. Where a record is reshaped, that is expected at the top, under its own name or
   * as id.
   */
  public static SourceKey ofId(boolean deletes, Optional<Expression> id, boolean isReshaped) {
    List<String> names = new ArrayList<>();
    id.map(selector -> selector.toString().strip())
        .filter(PATH.asMatchPredicate())
        .ifPresent(path -> names.add(path.substring(1)));
    if (isReshaped) {
      names.addAll(names.stream().map(path -> path.replaceAll(".*\\.", "")).toList());
      names.add("id");
    }
    return new SourceKey(deletes, false, Optional.of(names.stream().distinct().toList()));
  }

  /**
   * Whether the key holds these fields of a record, and no other: two records would share the rest.
   */
  public boolean consistsOf(List<String> wanted) {
    if (!isObject && wanted.size() > 1) {
      return false;
    }
    return fields
        .map(SourceKey::loosely)
        .map(own -> isObject ? own.equals(loosely(wanted)) : own.containsAll(loosely(wanted)))
        .orElse(true);
  }

  @Override
  public String toString() {
    return fields
        .filter(names -> !names.isEmpty())
        .map(names -> String.join(isObject ? ", " : " or ", names))
        .orElse(isObject ? "the primary key" : "an id");
  }

  // As a mapping finds its fields.
  private static Set<String> loosely(List<String> names) {
    return names.stream()
        .map(name -> name.strip().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }
}
