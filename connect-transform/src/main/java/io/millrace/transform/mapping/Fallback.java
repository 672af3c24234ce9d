package io.millrace.transform.mapping;

import io.millrace.common.config.Node;
import io.millrace.common.schema.Shape;
import java.util.Collections;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A rule's {@code default}: the value for a source that is absent, null or blank. */
final class Fallback implements Stage {
  private final @Nullable Object literal;
  private final @Nullable Typing typing;

  Fallback(Node node, @Nullable Typing typing) {
    this.literal = typing == null ? Sources.literal(node) : typing.check(node);
    this.typing = typing;
  }

  @Override
  public Column apply(Column column, Input input) {
    Object fallback = input.write(literal);
    // Nothing says that the default is of the source's type, or a list where the source is one.
    Column open = column.open();
    Schema hint =
        open.schema() == null && typing == null
            ? Sources.schemaOf(Collections.singleton(literal))
            : open.schema();
    return new Column(
        (record, root) -> {
          Object value = open.reader().read(record, root);
          return Rule.isMissing(value) ? Sources.copyOf(fallback) : value;
        },
        new Shape.Unknown(hint));
  }
}
