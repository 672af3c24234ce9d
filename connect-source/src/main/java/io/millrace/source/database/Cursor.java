package io.millrace.source.database;

import io.millrace.common.config.SettingException;
import io.millrace.common.sql.Browser;
import io.millrace.common.sql.type.ValueKind;
import java.sql.SQLException;

/** The cursor column, and the scale of its values. */
record Cursor(Term term, Axis axis) {
  static Cursor of(Browser browser, Origin origin, Term column, CursorRules rules, boolean isExact)
      throws SQLException {
    String from = origin.from(browser.session().dialect().names());
    ValueKind kind = browser.cursorKind(from, column.sql(), column.column().reading());
    String name = origin.label() + "." + column.column().name();
    Cursor cursor =
        switch (kind) {
          case INT16, INT32, INT64, FLOAT32, FLOAT64, DECIMAL ->
              new Cursor(column, new NumberAxis(name, rules, isExact));
          case DATE, LOCAL_TIMESTAMP, TIMESTAMP ->
              new Cursor(
                  column.asMoment(browser),
                  TimeAxis.of(browser, name, kind, column.column().scale(), rules, isExact));
          default ->
              throw new SettingException(
                  CursorRules.COLUMN, name + " is neither a timestamp nor a number");
        };
    rules
        .start()
        .ifPresent(
            start -> SettingException.blame(CursorRules.START, () -> cursor.axis.parse(start)));
    return cursor;
  }
}
