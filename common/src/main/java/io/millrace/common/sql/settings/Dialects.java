package io.millrace.common.sql.settings;

import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.mysql.MySqlDialect;
import io.millrace.common.sql.postgres.PostgresDialect;
import io.millrace.common.sql.sqlite.SqliteDialect;

/** Every database that a URL can name. */
final class Dialects {
  static final String URL_FORMS =
      "jdbc:postgresql://HOST/DATABASE, jdbc:mysql://HOST/DATABASE, jdbc:mariadb://HOST/DATABASE or jdbc:sqlite:FILE";

  private Dialects() {}

  /** Picks the dialect, and throws {@link IllegalArgumentException} for a URL that it refuses. */
  static Dialect forUrl(String url) {
    if (url.startsWith(PostgresDialect.SCHEME)) {
      return new PostgresDialect(url);
    }
    if (MySqlDialect.SCHEMES.stream().anyMatch(url::startsWith)) {
      return new MySqlDialect(url);
    }
    if (url.startsWith(SqliteDialect.SCHEME)) {
      return new SqliteDialect(url);
    }
    throw new IllegalArgumentException("expected " + URL_FORMS);
  }
}
