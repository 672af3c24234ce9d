package io.millrace.source.database;

import io.millrace.common.filter.Filter;
import io.millrace.common.filter.Operator;
import io.millrace.common.sql.Browser;
import io.millrace.common.sql.type.Exact;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a filter into SQL with bound values. As in {@link Filter}, null equals only null. */
record Filters(Browser browser, Function<String, Term> columns) {
  Condition of(Filter filter) {
    if (filter instanceof Filter.All all) {
      return join(" AND ", all.parts().stream().map(this::of).toList(), Condition.TRUE);
    }
    if (filter instanceof Filter.Any any) {
      return join(" OR ", any.parts().stream().map(this::of).toList(), Condition.FALSE);
    }
    if (filter instanceof Filter.Not not) {
      return of(not.part()).negated();
    }
    Filter.Comparison comparison = (Filter.Comparison) filter;
    Term term = columns.apply(comparison.field().toString());
    return join(
        " OR ",
        comparison.operands().stream()
            .map(operand -> compare(term, comparison.operator(), operand.value()))
            .toList(),
        Condition.FALSE);
  }

  private Condition compare(Term term, Operator operator, @Nullable Object value) {
    if (value == null) {
      return operator == Operator.NOT_EQUAL ? term.isNotNull() : term.isNull();
    }
    return switch (operator) {
      case CONTAINS ->
          Condition.of(browser.contains(term.sql(), term.column().reading()), Values.text(value));
      case NOT_EQUAL -> compare(term, "=", value).negated();
      case IN -> compare(term, "=", value);
      default -> compare(term, operator.symbol(), value);
    };
  }

  // The column's type decides how the operand is read; a database would guess.
  private Condition compare(Term term, String operator, Object value) {
    return switch (term.column().reading().kind()) {
      case BOOLEAN -> term.is(operator, Exact.flag(value));
      case INT16, INT32, INT64, FLOAT32, FLOAT64, DECIMAL -> compareNumber(term, operator, value);
      case TIMESTAMP, LOCAL_TIMESTAMP ->
          term.asMoment(browser)
              .is(operator, TimeAxis.text(TimeAxis.local(Values.text(value), ZoneOffset.UTC)));
      case BYTES -> term.is(operator, Values.bytes(value));
      default -> term.is(operator, browser.operand(value));
    };
  }

  // PostgreSQL would read a fraction as an integer, if that is the column's type.
  private static Condition compareNumber(Term term, String operator, Object value) {
    BigDecimal number = Numbers.decimal(value instanceof Boolean flag ? (flag ? 1L : 0L) : value);
    boolean needsWidening =
        number.scale() > 0 && term.column().reading().kind().compareTo(ValueKind.INT64) <= 0;
    return Condition.of(
        term.sql() + " " + operator + (needsWidening ? " ? + 0.0" : " ?"),
        number.setScale(Math.max(0, number.scale())));
  }

  private static Condition join(String operator, List<Condition> parts, Condition ofNone) {
    return parts.isEmpty() ? ofNone : Condition.join(operator, parts);
  }
}
