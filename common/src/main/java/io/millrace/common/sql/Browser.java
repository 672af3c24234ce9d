package io.millrace.common.sql;

import io.millrace.common.sql.type.Reading;
import io.millrace.common.sql.type.ResultColumn;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a source asks of a database, on one session and with no privilege but SELECT. */
public abstract class Browser {
  /** The most that a driver takes in at once, and so the largest row. */
  public static final int LARGEST_FETCH_BYTES = 32 << 20;

  protected final Session session;

  protected Browser(Session session) {
    this.session = session;
  }

  /**
   * Sets up a transaction that writes nothing, and gives values in the text that readings expect.
   */
  public abstract void begin() throws SQLException;

  /** All that the user may read, but for the database's own. */
  public abstract List<Relation> relations() throws SQLException;

  /** Empty if there is none. */
  public abstract List<String> primaryKey(TableName table) throws SQLException;

  public final List<ResultColumn> columns(TableName table) throws SQLException {
    return columns(session.dialect().names().quote(table));
  }

  /** The columns of whatever can stand behind FROM, which is not run. */
  public final List<ResultColumn> columns(String from) throws SQLException {
    return session.call(
        open -> {
          try (PreparedStatement statement =
                  open.prepareStatement("SELECT * FROM " + from + " LIMIT 0");
              ResultSet none = statement.executeQuery()) {
            ResultSetMetaData result = none.getMetaData();
            List<ResultColumn> columns = new ArrayList<>();
            for (int i = 1; i <= result.getColumnCount(); i++) {
              columns.add(column(result, i));
            }
            return columns;
          }
        });
  }

  public final Session session() {
    return session;
  }

  /** Hands over rows while they arrive, asking the server for at most {@code fetchRows} at once. */
  public void stream(String sql, Object[] parameters, int fetchRows, Session.RowTaker taker)
      throws SQLException {
    session.stream(sql, parameters, fetchRows, taker);
  }

  /** Whether the rows of one fetch were too large together. The session is then lost. */
  public boolean fetchedTooMuch(SQLException failure) {
    return false;
  }

  public abstract Instant now() throws SQLException;

  /** The zone in which the database's own clock most likely fills a column that has none. */
  public abstract ZoneId zone() throws SQLException;

  /**
   * The transactions that may yet commit a value of this column that is already given out; empty
   * where the database does not tell. A null table stands for a view or a query.
   */
  public Optional<List<OpenTransaction>> openTransactions(@Nullable TableName table, String column)
      throws SQLException {
    return Optional.empty();
  }

  /** What a column holds, for use as a cursor. {@code sql} is its name behind {@code from}. */
  public ValueKind cursorKind(String from, String sql, Reading reading) throws SQLException {
    return reading.kind();
  }

  /** A timestamp column, as it is compared with text such as {@code 2026-12-31 23:59:00.000000}. */
  public String moment(String sql) {
    return sql;
  }

  /** A column, as it is sorted into the very order that comparisons give. */
  public String comparable(String sql, Reading reading) {
    return sql;
  }

  /** Whether a column that is read as an instant is sure to be one. */
  public boolean keepsZones() {
    return true;
  }

  /** What is bound to compare a plain value with a column that is read as text. */
  public Object operand(Object value) {
    return Values.text(value);
  }

  /** Whether {@code (a, b) > (?, ?)} uses an index. */
  public boolean comparesRows() {
    return true;
  }

  /** The condition that a column has one parameter as a part of its text, or as an element. */
  public String contains(String sql, Reading reading) {
    return "INSTR(" + sql + ", ?) > 0";
  }

  protected abstract Reading reading(ResultSetMetaData result, int column) throws SQLException;

  protected ResultColumn column(ResultSetMetaData result, int column) throws SQLException {
    return new ResultColumn(
        result.getColumnLabel(column),
        reading(result, column),
        result.isNullable(column) != ResultSetMetaData.columnNoNulls,
        result.isAutoIncrement(column),
        result.getScale(column));
  }
}
