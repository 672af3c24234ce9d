package io.millrace.source.database;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.type.ResultColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A column, or an expression of one, as SQL names it. */
record Term(String sql, ResultColumn column, boolean nullable) {
  String selection() {
    return column.reading().selection().replace("%s", sql);
  }

  @Nullable Object fetch(ResultSet row, int place) throws SQLException {
    return column.reading().fetcher().fetch(row, place);
  }

  /** The same, among rows that have a value in it. */
  Term notNull() {
    return new Term(sql, column, false);
  }

  Condition isNull() {
    return Condition.of(sql + " IS NULL");
  }

  Condition isNotNull() {
    return Condition.of(sql + " IS NOT NULL");
  }

  Condition is(String operator, Object value) {
    return Condition.of(sql + " " + operator + " ?", value);
  }

  /** A timestamp column in the form in which it is compared. */
  Term asMoment(Browser browser) {
    String moment = browser.moment(sql);
    return moment.equals(sql) ? this : new Term(moment, column, true);
  }
}
