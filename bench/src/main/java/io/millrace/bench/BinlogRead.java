package io.millrace.bench;

import io.millrace.testing.Database;
import io.millrace.testing.MySql;
import java.util.Map;

/** Captures inserts that wait in MySQL's log. */
final class BinlogRead implements Workload {
  private final Topics topics;
  private final MySql server =
      new MySql(
          MySql.Flavor.MYSQL,
          "--innodb-buffer-pool-size=1G",
          "--innodb-flush-log-at-trx-commit=2",
          "--sync-binlog=0");

  BinlogRead(Topics topics) {
    this.topics = topics;
  }

  @Override
  public Direction direction() {
    return Direction.SOURCE;
  }

  @Override
  public String settings() {
    return "connector.class=CdcSourceConnector\nkafka.bootstrap.servers="
        + topics.broker().address();
  }

  @Override
  public String workerSettings() {
    return Run.Backlog.WORKER_SETTINGS;
  }

  @Override
  public int records() {
    return 400_000;
  }

  @Override
  public boolean hasStructKeys() {
    return true;
  }

  @Override
  public Run prepare(Contender contender, Load load, String topic) {
    Database database = server.newDatabase();
    Tables tables = new Tables(database, load);
    tables.create();
    // MySQL's own boolean is a small number.
    tables.forEach("ALTER TABLE %s MODIFY active bit(1)");
    return topics
        .into(topic, Arrivals.typed(load))
        .with(database.settings())
        .with(Map.of("topic", topic, "tables", load.names()))
        .after(new Run.Backlog(1, tables::insert));
  }

  @Override
  public void close() {
    server.close();
  }
}
