package io.millrace.sink.database;

import io.millrace.common.storage.FileRoots;
import io.millrace.testing.Database;
import io.millrace.testing.MySql;
import io.millrace.testing.Postgres;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The real databases that the shared cases run against, and the little in which their SQL differs.
 */
enum Server {
  POSTGRES,
  MYSQL,
  MARIADB,
  SQLITE;

  Database newDatabase(Path folder) {
    System.setProperty(FileRoots.PROPERTY, folder.toString());
    return switch (this) {
      case POSTGRES -> Postgres.shared().newDatabase();
      case MYSQL, MARIADB -> mySql().newDatabase();
      case SQLITE -> Database.sqlite(folder.resolve(UUID.randomUUID() + ".db"));
    };
  }

  boolean isMySql() {
    return this == MYSQL || this == MARIADB;
  }

  MySql mySql() {
    return MySql.shared(MySql.Flavor.valueOf(name()));
  }

  String quoted(String sql) {
    return isMySql() ? sql.replace("\"\"", "\0").replace('"', '`').replace('\0', '"') : sql;
  }

  String moment(String iso) {
    return isMySql() ? iso.replace("Z", "") : iso;
  }
}
