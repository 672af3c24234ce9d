package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNull;

import io.millrace.common.schema.Naming;
import io.millrace.common.schema.ObjectShape;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.FieldPath;
import io.millrace.common.value.Members;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One value from several sources. Those that are absent, null or blank are skipped; where all are,
 * the result is null, or absent if each of them is absent.
 */
record Combination(
    List<Source> parts, Function<List<Object>, Object> combine, Function<List<Column>, Shape> shape)
    implements Source {
  static Source first(List<Source> parts) {
    return new Combination(
        parts, values -> values.get(0), columns -> new Shape.Unknown(columns.get(0).schema()));
  }

  static Source concat(List<Source> parts, String separator) {
    return new Combination(
        parts,
        values -> Steps.join(values, separator),
        columns -> new Shape.Fixed(Schema.OPTIONAL_STRING_SCHEMA));
  }

  static Source merge(List<Source> parts) {
    return new Combination(parts, Combination::mergeObjects, Combination::mergeSchemas);
  }

  @Override
  public Column bind(Input input) {
    List<Column> columns =
        parts.stream().map(part -> part.bind(input)).filter(column -> !column.isAbsent()).toList();
    if (columns.isEmpty()) {
      return Column.ABSENT;
    }
    List<Column.Reader> readers = columns.stream().map(Column::plain).toList();
    return new Column((record, root) -> read(readers, record, root), shape.apply(columns));
  }

  @Override
  public Stream<FieldPath> consumed() {
    return parts.stream().flatMap(Source::consumed);
  }

  @Override
  public boolean readsRoot() {
    return parts.stream().anyMatch(Source::readsRoot);
  }

  private @Nullable Object read(
      List<Column.Reader> readers, ConnectRecord<?> record, @Nullable Object root) {
    List<Object> values = new ArrayList<>(readers.size());
    boolean absent = true;
    for (Column.Reader reader : readers) {
      Object value = reader.read(record, root);
      absent &= value == Members.ABSENT;
      if (!Rule.isMissing(value)) {
        values.add(requireNonNull(value));
      }
    }
    if (absent) {
      return Members.ABSENT;
    }
    return values.isEmpty() ? null : combine.apply(values);
  }

  private static Object mergeObjects(List<Object> objects) {
    Map<String, @Nullable Object> merged = new LinkedHashMap<>();
    for (Object object : objects) {
      if (!Members.isObject(object)) {
        throw new IllegalArgumentException("merge needs objects, not " + Values.describe(object));
      }
      merged.putAll(Members.copy(object));
    }
    return merged;
  }

  private static Shape mergeSchemas(List<Column> columns) {
    Map<String, Shape> members = new LinkedHashMap<>();
    for (Column column : columns) {
      Members.copy(column.schema())
          .forEach((name, schema) -> members.put(name, new Shape.Unknown((Schema) schema)));
    }
    return new Shape.Unknown(
        members.isEmpty() ? null : new ObjectShape(members, null).schema(new Naming(null, false)));
  }
}
