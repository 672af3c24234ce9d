package io.millrace.transform.mapping;

import io.millrace.common.schema.Naming;
import io.millrace.common.schema.Schemas;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.Members;
import org.apache.kafka.connect.data.Schema;

/** A nested mapping, applied to an object or to each item of a list. */
record Each(Group rules) implements Stage {
  @Override
  public Column apply(Column column, Input input) {
    boolean fixed =
        column.shape() instanceof Shape.Fixed
            && Schemas.is(column.itemSchema(), Schema.Type.STRUCT);
    Column.Reader source = fixed ? column.reader() : column.plain();
    Column item = rules.bindRoot(input.at(fixed ? column.itemSchema() : null));
    Shape shape = item.shape();
    for (Schema list = column.schema();
        list != null && list.type() == Schema.Type.ARRAY;
        list = list.valueSchema()) {
      shape = new Shape.Items(shape, false);
    }
    return new Column(
        (record, root) -> {
          Object value = source.read(record, root);
          return value == Members.ABSENT
              ? value
              : Leaves.changeItems(value, next -> item.reader().read(record, next));
        },
        column.shape() instanceof Shape.Fixed
            ? shape
            : new Shape.Unknown(item.shape().schema(new Naming(null, true))));
  }
}
