package io.millrace.common.expression;

import io.millrace.common.config.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A YAML value of any shape in which each text is a {@link Template}. */
public final class TemplateTree {
  private final BiFunction<@Nullable Object, Variables, @Nullable Object> renderer;
  private final Predicate<String> uses;

  private TemplateTree(
      BiFunction<@Nullable Object, Variables, @Nullable Object> renderer, Predicate<String> uses) {
    this.renderer = renderer;
    this.uses = uses;
  }

  public static TemplateTree compile(Node node, Set<String> known) {
    Object value = node.value();
    if (value instanceof String) {
      Template template = node.as(text -> Template.compile(text, known));
      return new TemplateTree(template::value, template::uses);
    }
    if (value instanceof Map) {
      Map<String, TemplateTree> fields = new LinkedHashMap<>();
      node.fields().forEach((name, field) -> fields.put(name, compile(field, known)));
      return new TemplateTree(
          (input, variables) -> object(fields, input, variables), anyUses(fields.values()));
    }
    if (value instanceof List) {
      List<TemplateTree> items = node.items().stream().map(item -> compile(item, known)).toList();
      return new TemplateTree((input, variables) -> array(items, input, variables), anyUses(items));
    }
    return new TemplateTree((input, variables) -> value, variable -> false);
  }

  /** The value, less each field and item that comes out null. */
  public @Nullable Object render(@Nullable Object input, Variables variables) {
    return renderer.apply(input, variables);
  }

  public boolean uses(String variable) {
    return uses.test(variable);
  }

  private static Predicate<String> anyUses(Collection<TemplateTree> parts) {
    return variable -> parts.stream().anyMatch(part -> part.uses(variable));
  }

  private static Map<String, Object> object(
      Map<String, TemplateTree> fields, @Nullable Object input, Variables variables) {
    Map<String, Object> object = new LinkedHashMap<>();
    fields.forEach(
        (name, field) -> {
          Object value = field.render(input, variables);
          if (value != null) {
            object.put(name, value);
          }
        });
    return object;
  }

  private static List<Object> array(
      List<TemplateTree> items, @Nullable Object input, Variables variables) {
    List<Object> array = new ArrayList<>();
    for (TemplateTree item : items) {
      Object value = item.render(input, variables);
      if (value != null) {
        array.add(value);
      }
    }
    return array;
  }
}
