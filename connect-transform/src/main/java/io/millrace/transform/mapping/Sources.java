package io.millrace.transform.mapping;

import io.millrace.common.config.Node;
import io.millrace.common.schema.Naming;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.FieldPath;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Reads the part of a rule that says where its value comes from. */
final class Sources {
  static final List<String> KEYS = List.of("from", "constant", "concat", "merge", "jq");

  private Sources() {}

  /** The rule's source; empty where it names none. */
  static Optional<Source> read(Node rule) {
    List<String> given = KEYS.stream().filter(rule.fields()::containsKey).toList();
    if (given.size() > 1) {
      throw rule.get(given.get(1))
          .error("a rule has one source, and '" + given.get(0) + "' is given too");
    }
    return given.stream().findFirst().map(kind -> read(kind, rule));
  }

  /** A field, or a part of the record such as {@code $topic}. */
  static Source named(String name) {
    return Metadata.source(name).orElseGet(() -> new FieldSource(FieldPath.parse(name)));
  }

  /** One name, or a list of them of which the first with a value counts. */
  static Source from(Node names) {
    return names.value() instanceof List
        ? Combination.first(parts(names))
        : names.as(Sources::named);
  }

  /** A value written in the mapping, in a form that any converter takes. */
  static @Nullable Object literal(Node node) {
    return Decimals.NUMBER.write(node.value());
  }

  /** The schema of literals, as far as they show it. */
  static @Nullable Schema schemaOf(Collection<? extends @Nullable Object> literals) {
    Shape shape = Shape.unknown();
    for (Object literal : literals) {
      shape = literal == null ? shape : shape.widen(literal);
    }
    return shape.schema(new Naming(null, true));
  }

  /** Each record gets its own lists and objects, which a later transform may change. */
  static @Nullable Object copyOf(@Nullable Object literal) {
    return Leaves.change(literal, leaf -> leaf);
  }

  private static Source read(String kind, Node rule) {
    Node node = rule.get(kind);
    return switch (kind) {
      case "from" -> from(node);
      case "constant" -> constant(literal(node));
      case "concat" ->
          Combination.concat(parts(node), rule.get("separator").optional(Node::text).orElse(" "));
      case "merge" -> Combination.merge(parts(node));
      default -> new JqSource(node.as(RecordExpression::new));
    };
  }

  private static Source constant(@Nullable Object value) {
    Shape shape = new Shape.Unknown(schemaOf(Collections.singleton(value)));
    return input -> new Column((record, root) -> copyOf(value), shape);
  }

  private static List<Source> parts(Node list) {
    if (list.items().isEmpty()) {
      throw list.error("needs at least one source");
    }
    return list.items().stream().<Source>map(part -> Rule.read(part, null)).toList();
  }

  private record JqSource(RecordExpression expression) implements Source {
    @Override
    public Column bind(Input input) {
      return Column.of((record, root) -> expression.evaluate(record, input.root(), root), null);
    }

    @Override
    public boolean readsRoot() {
      return true;
    }
  }
}
