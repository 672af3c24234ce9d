package io.millrace.transform.mapping;

import io.millrace.common.config.Node;
import io.millrace.common.config.Suggestions;
import io.millrace.common.schema.Schemas;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.FieldPath;
import io.millrace.common.value.Members;
import io.millrace.common.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One field of a mapping: a source, then steps, a look-up, a type, a default and a check. */
record Rule(Source source, List<Stage> stages, boolean hasDefault, boolean required)
    implements Source {
  private static final String[] KEYS = {
    "from",
    "constant",
    "concat",
    "separator",
    "merge",
    "jq",
    "steps",
    "lookup",
    "unmatched",
    "each",
    "type",
    "format",
    "locale",
    "timezone",
    "first_year",
    "scale",
    "round",
    "default",
    "required"
  };

  /** Reads a rule. One that names no source reads the field {@code target}, if there is one. */
  static Rule read(Node node, @Nullable String target) {
    Supplier<Source> sameName =
        () -> {
          if (target == null) {
            throw node.error("needs one of " + String.join(", ", Sources.KEYS));
          }
          return new FieldSource(FieldPath.parse(target));
        };
    if (!(node.value() instanceof Map)) {
      return new Rule(
          node.isPresent() ? Sources.from(node) : sameName.get(), List.of(), false, false);
    }
    node.allow(KEYS);
    refuseUnless(node.get("concat").isPresent(), node, "needs concat", "separator");
    refuseUnless(node.get("lookup").isPresent(), node, "needs lookup", "unmatched");
    refuseUnless(target != null, node, "cannot stand inside another source", "each");
    refuseUnless(
        !node.get("each").isPresent(),
        node,
        "cannot stand beside each",
        "lookup",
        "type",
        "default");
    return new Rule(
        Sources.read(node).orElseGet(sameName),
        stages(node),
        node.get("default").isPresent(),
        node.get("required").flag(false));
  }

  /** An option that would have no effect is refused, never ignored. */
  static void refuseUnless(boolean applies, Node rule, String problem, String... options) {
    for (String option : options) {
      if (!applies && rule.get(option).isPresent()) {
        throw rule.get(option).error(problem);
      }
    }
  }

  static boolean isMissing(@Nullable Object value) {
    return value == null || value == Members.ABSENT || Texts.isBlank(value);
  }

  private static List<Stage> stages(Node node) {
    List<Stage> stages = new ArrayList<>();
    node.get("steps").items().forEach(step -> stages.add(Steps.read(step)));
    node.get("lookup").optional(table -> Lookup.read(node)).ifPresent(stages::add);
    node.get("each")
        .optional(Mapping::readRules)
        .ifPresent(rules -> stages.add(new Each(Group.of(rules))));
    Optional<Typing> typing = Typing.read(node);
    typing.ifPresent(stages::add);
    if (stages.size() == 1) {
      typing.ifPresent(type -> type.check(node.get("constant")));
    }
    node.get("default")
        .optional(value -> new Fallback(value, typing.orElse(null)))
        .ifPresent(stages::add);
    return List.copyOf(stages);
  }

  Rule asRequired() {
    return new Rule(source, stages, hasDefault, true);
  }

  @Override
  public Column bind(Input input) {
    Source actual = input.bareKey() && source.readsRoot() ? Sources.named(".") : source;
    Column column = actual.bind(input);
    if (column.isAbsent() && !hasDefault && !required) {
      return column;
    }
    for (Stage stage : stages) {
      column = stage.apply(column, input);
    }
    return required ? require(column) : column;
  }

  @Override
  public Stream<FieldPath> consumed() {
    return source.consumed();
  }

  @Override
  public boolean readsRoot() {
    return source.readsRoot();
  }

  private Column require(Column column) {
    Column.Reader reader = column.reader();
    return new Column(
        (record, root) -> {
          Object value = reader.read(record, root);
          if (isMissing(value)) {
            throw new IllegalArgumentException(
                "a value is required, but " + whyMissing(value, root));
          }
          return value;
        },
        column.shape() instanceof Shape.Fixed fixed
            ? new Shape.Fixed(Schemas.copy(fixed.schema(), false))
            : column.shape());
  }

  private String whyMissing(@Nullable Object value, @Nullable Object root) {
    if (value != Members.ABSENT) {
      return "it is null or empty";
    }
    return source instanceof FieldSource field
        ? "there is no '"
            + field.path()
            + "'; "
            + Suggestions.hint(field.path().toString(), Members.copy(root).keySet())
        : "its source is absent";
  }
}
