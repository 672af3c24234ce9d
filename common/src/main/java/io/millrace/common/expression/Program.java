package io.millrace.common.expression;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.operators.MultiplyOperator;
import net.thisptr.jackson.jq.internal.tree.ArrayConstruction;
import net.thisptr.jackson.jq.internal.tree.FormattingFilter;
import net.thisptr.jackson.jq.internal.tree.FunctionCall;
import net.thisptr.jackson.jq.internal.tree.FunctionDefinition;
import net.thisptr.jackson.jq.internal.tree.ObjectConstruction;
import net.thisptr.jackson.jq.internal.tree.RecursionOperator;
import net.thisptr.jackson.jq.internal.tree.StringInterpolation;
import net.thisptr.jackson.jq.internal.tree.Tuple;
import net.thisptr.jackson.jq.internal.tree.binaryop.PlusExpression;
import net.thisptr.jackson.jq.internal.tree.binaryop.assignment.Assignment;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.BracketExtractFieldAccess;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.BracketFieldAccess;
import net.thisptr.jackson.jq.path.ArrayIndexPath;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/**
 * A walk over compiled jq that notes its functions, and has each node that can repeat or grow
 * something report to the {@link Meter}. jackson-jq has neither a visitor nor a way to stop a run,
 * so this goes by reflection.
 */
final class Program {
  private static final String LIBRARY = "net.thisptr.jackson.jq.internal.";
  private static final Set<Class<?>> REPEATING =
      Set.of(
          FunctionCall.class,
          BracketFieldAccess.class,
          BracketExtractFieldAccess.class,
          RecursionOperator.class,
          Tuple.class);
  private static final Set<Class<?>> GROWING =
      Set.of(
          PlusExpression.class,
          ObjectConstruction.class,
          StringInterpolation.class,
          FormattingFilter.class);

  private final Set<String> called = new TreeSet<>();
  private final Set<String> defined = new HashSet<>();

  private Program() {}

  /** Changes a query or a function in place. */
  static Program meter(Object compiled) {
    Program program = new Program();
    try {
      program.visit(compiled);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the jackson-jq that Millrace was built with", e);
    }
    return program;
  }

  /** Each as {@code name/arity}. */
  Set<String> called() {
    return called;
  }

  Set<String> defined() {
    return defined;
  }

  private @Nullable Object visit(@Nullable Object node) throws ReflectiveOperationException {
    if (node instanceof List<?> items) {
      List<@Nullable Object> visited = new ArrayList<>();
      for (Object item : items) {
        visited.add(visit(item));
      }
      return visited;
    }
    if (node == null
        || node instanceof Enum
        || !(node instanceof JsonQuery || node.getClass().getName().startsWith(LIBRARY))) {
      return node;
    }
    Map<String, @Nullable Object> fields = visitFields(node);
    if (node instanceof MultiplyOperator times) {
      return new Growth.Times(times);
    }
    if (node instanceof ArrayConstruction list && list.q != null) {
      return new Metered(new ArrayConstruction(new Growth.Items(list.q)), false, false);
    }
    String name = String.valueOf(fields.get("name"));
    List<?> arguments = fields.get("args") instanceof List<?> list ? list : List.of();
    if (node instanceof FunctionCall) {
      called.add(name + "/" + arguments.size());
    } else if (node instanceof FormattingFilter) {
      called.add("@" + name + "/0");
    } else if (node instanceof FunctionDefinition) {
      defined.add(fields.get("fname") + "/" + arguments.size());
      arguments.forEach(parameter -> defined.add(parameter + "/0"));
    }
    boolean grows =
        GROWING.contains(node.getClass())
            || node.getClass().getPackageName().equals(Assignment.class.getPackageName());
    return grows || REPEATING.contains(node.getClass())
        ? new Metered((Expression) node, grows, name.equals("range"))
        : node;
  }

  private Map<String, @Nullable Object> visitFields(Object node)
      throws ReflectiveOperationException {
    Map<String, @Nullable Object> values = new HashMap<>();
    for (Class<?> type = node.getClass(); type != Object.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          Object value = visit(field.get(node));
          field.set(node, value);
          values.put(field.getName(), value);
        }
      }
    }
    return values;
  }

  private record Metered(Expression node, boolean grows, boolean isRange) implements Expression {
    @Override
    public void apply(
        Scope scope, JsonNode input, Path path, PathOutput output, boolean requirePath)
        throws JsonQueryException {
      Meter meter = Meter.current();
      meter.step();
      node.apply(
          scope,
          input,
          path,
          (value, place) -> {
            meter.step();
            if (value.isTextual()) {
              Growth.checkText(value.textValue().length());
            } else if (grows) {
              Growth.checkItems(value.size());
            } else if (isRange) {
              meter.countRangeValue();
            }

            if (place instanceof ArrayIndexPath item) {
              Growth.checkIndex(item.index);
            }
            output.emit(Weights.checked(value), place);
          },
          requirePath);
    }

    @Override
    public String toString() {
      return node.toString();
    }
  }
}
