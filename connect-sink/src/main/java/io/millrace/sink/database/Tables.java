package io.millrace.sink.database;

import static java.util.Objects.requireNonNull;

import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.Sql;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.sink.task.BatchRefused;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds, creates and widens tables, each in a transaction of its own. A description is kept between
 * batches; before it commits, a batch asks whether those that it used still hold.
 */
final class Tables {
  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);
  // A stamp leaves out what is rare and costly to look for, such as a trigger on a partition.
  private static final Duration KEPT_FOR = Duration.ofSeconds(10);

  private final Session session;
  private final Catalog catalog;
  private final Names names;
  private final Sql sql;
  private final Map<TableName, Known> known = new HashMap<>();

  private record Known(Table table, String stamp, long endNanos) {}

  Tables(Session session) {
    this.session = session;
    this.catalog = session.dialect().catalog(session);
    this.names = session.dialect().names();
    this.sql = new Sql(names);
  }

  Table require(TableName name) throws SQLException {
    return find(name)
        .orElseThrow(
            () ->
                new ConnectException(
                    "The table "
                        + name
                        + " does not exist; create it, or set "
                        + TableRules.AUTO_CREATE
                        + "=true"));
  }

  /** The table of this name, else of that in lower case, which is what unquoted names become. */
  Optional<Table> find(TableName name) throws SQLException {
    Known cached = known.get(name);
    if (cached != null && cached.endNanos - System.nanoTime() > 0) {
      return Optional.of(cached.table);
    }
    known.remove(name);
    session.begin();
    for (TableName spelling :
        new LinkedHashSet<>(List.of(stored(name), stored(name.inLowerCase())))) {
      String stamp = catalog.stamp(spelling);
      Optional<Table> found = catalog.describe(spelling);
      if (found.isPresent()) {
        known.put(name, new Known(found.get(), stamp, System.nanoTime() + KEPT_FOR.toNanos()));
        break;
      }
    }
    session.commit();
    return Optional.ofNullable(known.get(name)).map(Known::table);
  }

  Table create(TableName name, Map<String, ValueKind> columns, List<String> key)
      throws SQLException {
    if (columns.isEmpty()) {
      throw new BatchRefused("it has no field that could become a column of " + name, null);
    }
    Map<String, String> types = new LinkedHashMap<>();
    for (String column : key) {
      types.put(column, catalog.columnType(requireNonNull(columns.get(column)), key.size()));
    }
    for (Map.Entry<String, ValueKind> column : columns.entrySet()) {
      types.putIfAbsent(column.getKey(), catalog.columnType(column.getValue(), 0));
    }
    return alter(name, sql.createTable(stored(name), types, key), table -> true);
  }

  /** Tells whether any of these tables is no longer as it was described, and forgets it then. */
  boolean haveChanged(Collection<TableName> used) throws SQLException {
    boolean changed = false;
    for (TableName name : used) {
      Known cached = known.get(name);
      if (cached != null && !cached.stamp.equals(catalog.stamp(cached.table.name()))) {
        known.remove(name);
        changed = true;
      }
    }
    return changed;
  }

  List<String> blame(Table table, Row row, SQLException refusal) throws SQLException {
    return catalog.blame(table, row, refusal);
  }

  /** Adds the columns that the table lacks. */
  Table evolve(TableName name, Table table, TableDraft draft) throws SQLException {
    Table evolved = table;
    for (Map.Entry<String, ValueKind> wanted : draft.columns().entrySet()) {
      Predicate<Table> hasIt = candidate -> has(candidate, wanted.getKey());
      if (!hasIt.test(evolved)) {
        String type = catalog.columnType(wanted.getValue(), 0);
        evolved = alter(name, sql.addColumn(table.name(), wanted.getKey(), type), hasIt);
      }
    }
    return evolved;
  }

  private Table alter(TableName name, String statement, Predicate<Table> isDone)
      throws SQLException {
    LOG.info("Running {}", statement);
    known.remove(name);
    SQLException failure = null;
    try {
      session.begin();
      session.execute(statement);
      session.commit();
    } catch (SQLException e) {
      if (session.dialect().fault(e) == Dialect.Fault.OUTAGE) {
        throw e;
      }
      // Another task may have made the same change a moment earlier.
      session.rollback();
      failure = e;
    }
    Optional<Table> altered = find(name).filter(isDone);
    if (altered.isEmpty()) {
      throw new ConnectException("Cannot run " + statement, failure);
    }
    return altered.get();
  }

  private boolean has(Table table, String column) {
    return names.keepsCase() ? table.hasExactly(column) : table.indexOf(column) >= 0;
  }

  private TableName stored(TableName name) {

    return new TableName(name.schema(), names.stored(name.name()));
  }
}
