package io.millrace.common.filter;

import io.millrace.common.config.Node;
import io.millrace.common.value.FieldException;
import io.millrace.common.value.FieldPath;
import io.millrace.common.value.Members;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a record, written {@code {all: [{field: amount, op: ">=", value: 10}, {any:
 * [...]}]}}. It is true or false, never unknown: an absent field counts as null, and null equals
 * only null.
 */
public sealed interface Filter {
  /**
   * Tests a map or a struct.
   *
   * @throws IllegalArgumentException where a field cannot be ordered against its operand
   */
  boolean test(@Nullable Object value);

  static Filter parse(String yaml) {
    return FilterParser.read(Node.parse(yaml));
  }

  /** Holds where each of its parts does. */
  record All(List<Filter> parts) implements Filter {
    public All {
      parts = List.copyOf(parts);
    }

    @Override
    public boolean test(@Nullable Object value) {
      return parts.stream().allMatch(part -> part.test(value));
    }
  }

  /** Holds where one of its parts does. */
  record Any(List<Filter> parts) implements Filter {
    public Any {
      parts = List.copyOf(parts);
    }

    @Override
    public boolean test(@Nullable Object value) {
      return parts.stream().anyMatch(part -> part.test(value));
    }
  }

  /** Holds where its part does not. */
  record Not(Filter part) implements Filter {
    @Override
    public boolean test(@Nullable Object value) {
      return !part.test(value);
    }
  }

  /** Compares a field with one operand, or for {@link Operator#IN} with several. */
  record Comparison(FieldPath field, Operator operator, List<Operand> operands) implements Filter {
    public Comparison {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean test(@Nullable Object value) {
      try {
        if (!field.isWhole() && (value instanceof String || value instanceof byte[])) {
          throw new IllegalArgumentException(
              "the record is text or bytes, which have no fields; check the converter");
        }
        Object found = field.readPlain(value);
        for (Operand operand : operands) {
          if (operator.holds(found == Members.ABSENT ? null : found, operand)) {
            return true;
          }
        }
        return false;
      } catch (IllegalArgumentException e) {
        throw FieldException.in(field, e);
      }
    }
  }
}
