package io.millrace.cdc;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.RowShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Records in the shape that the database source gives them, with the columns that the table has
 * now. What an event does not hold, such as a large value that an update left alone, is read from
 * the row. That value may be newer than the event, and then a later event holds it too.
 */
@SuppressWarnings("NullAway") // Java 17 does not show it that RowShape takes null cells.
final class Rows implements Format {
  private final Session session;
  private final Browser browser;
  private final ChangeLog log;
  private final Cells cells;
  private final Outlet outlet;
  private final Map<TableName, EventReader> readers = new HashMap<>();
  private boolean isInTransaction;

  Rows(Session session, ChangeLog log, Outlet outlet) {
    this.session = session;
    this.log = log;
    this.outlet = outlet;
    browser = session.dialect().browser(session);
    cells = log.cells();
  }

  @Override
  public Map<String, String> debezium() {
    return cells.debezium();
  }

  @Override
  public void load(TableName table, String topic) throws SQLException, InterruptedException {
    int step = log.fetchSize(table);
    begin();
    Layout layout = Layout.of(session, table);
    RowShape shape = layout.shape(layout.all());
    browser.stream(
        layout.select(layout.all()),
        new Object[0],
        step,
        result -> {
          @Nullable Object[] row = layout.fetch(result, layout.all());
          try {
            outlet.add(topic, shape.key(row), shape.value(row), null);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("The task is stopping", e);
          }
        });
    pause();
  }

  @Override
  public void send(SourceRecord event, TableName table, String topic)
      throws SQLException, InterruptedException {
    Struct envelope = (Struct) event.value();
    Struct after = envelope.getStruct("after");
    Struct image = after != null ? after : envelope.getStruct("before");
    EventReader reader = reader(table, image.schema());
    @Nullable Object[] row = reader.cells(image);
    SchemaAndValue key = reader.shape().key(row);
    outlet.add(topic, key, after == null ? SchemaAndValue.NULL : value(reader, row, event), null);
  }

  @Override
  public boolean sendTruncation(SourceRecord event, String topic) {
    return false;
  }

  @Override
  public void pause() throws SQLException {
    if (isInTransaction) {
      isInTransaction = false;
      session.commit();
    }
  }

  // Debezium makes a new schema whenever the table may have changed.
  @SuppressWarnings("ReferenceEquality")
  private EventReader reader(TableName table, Schema schema) throws SQLException {
    EventReader reader = readers.get(table);
    if (reader == null || reader.schema() != schema) {
      pause();
      begin();
      reader = new EventReader(Layout.of(session, table), schema, cells);
      readers.put(table, reader);
    }
    return reader;
  }

  private SchemaAndValue value(EventReader reader, @Nullable Object[] row, SourceRecord event)
      throws SQLException, InterruptedException {
    try {
      return completed(reader, row, event);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DataException misfit) {
      reader.forgetMisfits(row);
      return completed(reader, row, event);
    }
  }

  private SchemaAndValue completed(EventReader reader, @Nullable Object[] row, SourceRecord event)
      throws SQLException, InterruptedException {
    Layout layout = reader.layout();
    List<Integer> unknown = EventReader.unknown(row);
    if (unknown.isEmpty()) {
      return reader.shape().value(row);
    }
    begin();
    log.awaitVisible(Debezium.source(event));
    if (layout.complete(session, row, unknown)) {
      return reader.shape().value(row);
    }
    // The row is gone, and its delete follows. A null would say that it had no value.
    List<Integer> known = new ArrayList<>(layout.all());
    known.removeAll(unknown);
    return layout.shape(known).value(row);
  }

  private void begin() throws SQLException {
    if (!isInTransaction) {
      browser.begin();
      log.readLatest();
      isInTransaction = true;
    }
  }
}
