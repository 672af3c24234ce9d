package io.millrace.sink.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Sql;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.ValueKind;
import io.millrace.sink.task.BatchRefused;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds, creates and widens the tables that a batch goes to. A table is described afresh for each
 * batch: that takes a millisecond, and no change to it ever needs a restart.
 */
final class Tables {
  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);

  private final DatabaseSink sink;
  private final Dialect dialect;
  private final Connection connection;

  Tables(DatabaseSink sink, Connection connection) {
    this.sink = sink;
    this.dialect = sink.login().dialect();
    this.connection = connection;
  }

  Target prepare(TableName name, List<Change> changes) throws SQLException {
    if (!isStorable(name.name())) {
      throw new ConnectException(
          "The table name "
              + name
              + " is past the limit of "
              + dialect.longestName()
              + " bytes; set table.name.format");
    }
    Optional<Table> found = dialect.describe(connection, name);
    Table table = found.isPresent() ? found.get() : create(name, changes);
    if (sink.autoEvolve()) {
      table = evolve(table, changes);
    }
    return new Target(
        table,
        sink.mode() == DatabaseSink.Mode.INSERT
            ? List.of()
            : key(name, table.primaryKey(), changes),
        sink.autoEvolve());
  }

  private Table create(TableName name, List<Change> changes) throws SQLException {
    if (!sink.autoCreate()) {
      throw new ConnectException(
          "The table "
              + name
              + " does not exist; create it, or set "
              + DatabaseSink.AUTO_CREATE
              + "=true");
    }
    List<String> key =
        sink.mode() == DatabaseSink.Mode.INSERT ? sink.keyFields() : key(name, List.of(), changes);
    Map<String, String> types = new LinkedHashMap<>();
    new TableDraft(changes)
        .columns(key)
        .forEach(
            (column, kind) -> {
              if (isStorable(column)) {
                types.put(column, dialect.columnType(kind));
              }
            });
    if (types.isEmpty()) {
      throw new BatchRefused("it has no field that could become a column of " + name, null);
    }
    return alter(name, Sql.createTable(name, types, key), table -> true);
  }

  private Table evolve(Table table, List<Change> changes) throws SQLException {
    List<Change> wider = changes.stream().filter(change -> hasNewField(table, change)).toList();
    Table evolved = table;
    for (Map.Entry<String, ValueKind> field : new TableDraft(wider).fields().entrySet()) {
      String column = field.getKey();
      if (evolved.indexOf(column) < 0 && isStorable(column)) {
        evolved =
            alter(
                table.name(),
                Sql.addColumn(table.name(), column, dialect.columnType(field.getValue())),
                altered -> altered.indexOf(column) >= 0);
      }
    }
    return evolved;
  }

  private Table alter(TableName name, String sql, Predicate<Table> isDone) throws SQLException {
    LOG.info("Running {}", sql);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      connection.commit();
    } catch (SQLException e) {
      if (dialect.fault(e) == Dialect.Fault.OUTAGE) {
        throw e;
      }
      // Another task may have made the same change a moment earlier.
      connection.rollback();
      return dialect
          .describe(connection, name)
          .filter(isDone)
          .orElseThrow(() -> new ConnectException("Cannot run " + sql, e));
    }
    return dialect.describe(connection, name).orElseThrow();
  }

  private List<String> key(TableName name, List<String> primaryKey, List<Change> changes) {
    if (!sink.keyFields().isEmpty()) {
      return sink.keyFields();
    }
    if (!primaryKey.isEmpty()) {
      return primaryKey;
    }
    // Inserting keyed records would add each row again whenever it changes or is read again.
    return new TableDraft(changes)
        .key()
        .filter(key -> !key.isEmpty() || sink.mode() == DatabaseSink.Mode.AUTO)
        .orElseThrow(
            () ->
                new ConnectException(
                    "Cannot tell which columns of "
                        + name
                        + " are its key; set "
                        + DatabaseSink.PK_FIELDS
                        + ", or "
                        + DatabaseSink.INSERT_MODE
                        + "=insert to append"));
  }

  private static boolean hasNewField(Table table, Change change) {
    for (Object field : change.fields().keySet()) {
      if (table.indexOf(String.valueOf(field)) < 0) {
        return true;
      }
    }
    return false;
  }

  // PostgreSQL would cut a long name, and two fields might then share a column.
  private boolean isStorable(String name) {
    return !name.isEmpty()
        && name.indexOf(0) < 0
        && name.getBytes(UTF_8).length <= dialect.longestName();
  }
}
