package io.millrace.transform.mapping;

import io.millrace.common.expression.Expression;
import io.millrace.common.expression.Variables;
import io.millrace.common.value.Members;
import io.millrace.common.value.Values;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A jq expression that also sees the record's key, headers, topic, partition and timestamp. */
public final class RecordExpression {
  private static final Set<String> VARIABLES =
      Stream.of(Metadata.values()).map(Metadata::variable).collect(Collectors.toUnmodifiableSet());

  private final Expression expression;
  private final List<Metadata> used;

  public RecordExpression(String source) {
    if (source.isBlank()) {
      throw new IllegalArgumentException("the expression is empty");
    }
    Expression compiled = Expression.compile(source, VARIABLES);
    expression = compiled;
    used = Stream.of(Metadata.values()).filter(part -> compiled.uses(part.variable())).toList();
  }

  /** The one result, or {@link Members#ABSENT} where the expression gives none. */
  public @Nullable Object evaluate(
      ConnectRecord<?> record, @Nullable Schema schema, @Nullable Object value) {
    Variables variables = Variables.NONE;
    for (Metadata part : used) {
      variables = variables.with(part.variable(), part.read(record));
    }
    List<?> results = expression.all(Values.plain(schema, value), variables);
    if (results.size() > 1) {
      throw new IllegalArgumentException(
          "`%s` gives %d values where one is needed; collect them with [ ]"
              .formatted(expression, results.size()));
    }
    return results.isEmpty() ? Members.ABSENT : results.get(0);
  }
}
