package io.millrace.common.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The prepared statements of one connection, which are kept while a transaction repeats them. */
final class Statements {
  private static final Logger LOG = LoggerFactory.getLogger(Statements.class);
  private static final int MOST_KEPT = 64;

  private final Dialect dialect;
  private final Connection connection;
  private final Map<String, PreparedStatement> kept = new HashMap<>();

  Statements(Dialect dialect, Connection connection) {
    this.dialect = dialect;
    this.connection = connection;
  }

  PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = kept.get(sql);
    if (statement == null) {
      if (kept.size() == MOST_KEPT) {
        closeAll();
      }
      statement = connection.prepareStatement(sql);
      kept.put(sql, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      dialect.bind(statement, i + 1, parameters[i]);
    }
    return statement;
  }

  /** Its parameters are these columns of each row in turn. */
  PreparedStatement prepare(String sql, List<Row> rows, List<Integer> columns) throws SQLException {
    return bind(prepare(sql), rows, columns);
  }

  /** A batch with these columns of one row in each entry. */
  PreparedStatement batch(String sql, List<Row> rows, List<Integer> columns) throws SQLException {
    PreparedStatement statement = prepare(sql);
    for (Row row : rows) {
      bind(statement, List.of(row), columns).addBatch();
    }
    return statement;
  }

  void closeAll() {
    for (Statement statement : kept.values()) {
      try {
        statement.close();
      } catch (SQLException e) {
        LOG.debug("Cannot close a statement: SQLSTATE {}", e.getSQLState());
      }
    }
    kept.clear();
  }

  private PreparedStatement bind(PreparedStatement statement, List<Row> rows, List<Integer> columns)
      throws SQLException {
    int parameter = 1;
    for (Row row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        dialect.bind(statement, parameter++, row.get(columns.get(i)));
      }
    }
    return statement;
  }
}
