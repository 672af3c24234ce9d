package io.millrace.cdc;

import io.millrace.common.sql.type.RowShape;
import io.millrace.common.value.Members;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Takes the cells of a table's columns out of the events that have one schema. */
final class EventReader {
  private final Layout layout;
  private final Schema schema;
  private final Cells cells;
  private final RowShape shape;
  private final @Nullable Field[] fields;

  EventReader(Layout layout, Schema schema, Cells cells) {
    this.layout = layout;
    this.schema = schema;
    this.cells = cells;
    shape = layout.shape(layout.all());
    fields = layout.columns().stream().map(one -> schema.field(one.name())).toArray(Field[]::new);
  }

  static List<Integer> unknown(@Nullable Object[] row) {
    List<Integer> places = new ArrayList<>();
    for (int place = 0; place < row.length; place++) {
      if (row[place] == Cells.UNKNOWN) {
        places.add(place);
      }
    }
    return places;
  }

  Layout layout() {
    return layout;
  }

  Schema schema() {
    return schema;
  }

  RowShape shape() {
    return shape;
  }

  @Nullable Object[] cells(Struct image) {
    @Nullable Object[] row = new Object[fields.length];
    for (int place = 0; place < row.length; place++) {
      Field field = fields[place];
      Object value = field == null ? null : Members.get(image, field);
      if (field == null) {
        row[place] = Cells.UNKNOWN;
      } else if (value != null) {
        row[place] = cells.cell(field.schema(), value);
      }
    }
    for (int place : layout.key()) {
      if (row[place] == null || row[place] == Cells.UNKNOWN) {
        throw new ConnectException(
            "A change of %s lacks the key column %s, which is new or of a type that the log does not spell exactly"
                .formatted(layout.table(), layout.columns().get(place).name()));
      }
    }
    return row;
  }

  /** Gives up the cells that their columns cannot hold, because their types have changed since. */
  @SuppressWarnings("NullAway") // Java 17 does not show it that RowShape takes null cells.
  void forgetMisfits(@Nullable Object[] row) {
    for (int place = 0; place < row.length; place++) {
      if (row[place] != Cells.UNKNOWN) {
        try {
          layout.shape(List.of(place)).value(row);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | DataException misfit) {
          row[place] = Cells.UNKNOWN;
        }
      }
    }
  }
}
