package io.millrace.cdc;

import static java.util.Objects.requireNonNull;

import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.value.Numbers;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * PostgreSQL's log, read through a replication slot and a publication of just the wanted tables.
 */
final class PostgresLog implements ChangeLog {
  static final String LSN = "lsn";

  private static final String COMMIT_LSN = "lsn_commit";
  private static final String MESSAGE_PREFIX = "millrace";
  // More than a nudge writes itself, so that a quiet database stays quiet.
  private static final long LAG_WORTH_A_NUDGE = 64 << 10;
  private static final String SPELLING = "-c IntervalStyle=iso_8601 -c bytea_output=hex";
  static final long LOOK_EVERY_MS = 100;
  private static final Logger LOG = LoggerFactory.getLogger(PostgresLog.class);

  private final CdcSettings settings;
  private final Queries queries;
  private final Slot slot;
  private final Publication publication;
  private long visibleTransaction = -1;

  PostgresLog(CdcSettings settings, Session session) {
    this.settings = settings;
    queries = new Queries(session);
    // Slots belong to the whole server, and their names have few characters to choose from.
    String own =
        String.format(
            "millrace_%.40s_%08x",
            settings.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_"),
            (settings.name() + "/" + settings.server().database()).hashCode());
    slot = new Slot(queries, settings.passed().getOrDefault("slot.name", own));
    String name = settings.passed().getOrDefault("publication.name", own);
    publication = new Publication(queries, name, name.equals(own));
  }

  @Override
  public List<String> obstaclesOfServer() throws SQLException {
    return PostgresChecks.ofServer(queries, slot.name());
  }

  @Override
  public List<String> obstacles(List<TableName> tables) throws SQLException {
    List<String> obstacles = new ArrayList<>();
    for (TableName table : tables) {
      obstacles.addAll(PostgresChecks.ofTable(queries, table, settings.ignoresUnlogged()));
    }
    obstacles.addAll(publication.obstacles(tables));
    // A start would have to replace it, and with it the changes that it holds.
    if (settings.passed().containsKey("slot.name")
        && slot.state().isPresent()
        && !publication.exists()) {
      obstacles.add(
          "the slot %1$s cannot be read with a publication that is made after it; set debezium.publication.name to the one that it is read with, or run SELECT pg_drop_replication_slot('%1$s')"
              .formatted(slot.name()));
    }
    return obstacles;
  }

  @Override
  public Map<String, Object> begin(List<TableName> tables) throws SQLException {
    // A slot cannot be read from a time before its publication.
    if (slot.state().filter(Slot.State::isLost).isPresent() || !publication.exists()) {
      slot.drop();
    }
    publication.cover(tables);
    if (slot.state().isEmpty()) {
      LOG.info("Creating the replication slot {}, which waits for open transactions", slot.name());
      slot.create();
    }
    return Map.of(LSN, slot.state().orElseThrow().confirmed());
  }

  @Override
  public void checkReach(Map<String, Object> position) throws SQLException {
    slot.checkReach(lsn(position));
    if (!publication.exists()) {
      throw ChangeLog.gone("The publication " + publication.name() + " no longer exists");
    }
  }

  @Override
  public List<TableName> unfollowed(List<TableName> tables) throws SQLException {
    return publication.lacking(tables);
  }

  @Override
  public void follow(List<TableName> tables) throws SQLException {
    publication.cover(tables);
  }

  // What a transaction wrote before its table was published is not in the log.
  @Override
  public void awaitWriters(TableName table) throws SQLException, InterruptedException {
    Set<String> writers = new HashSet<>(writers(table));
    if (!writers.isEmpty()) {
      LOG.info("The load of {} waits for the transactions {}", table, writers);
    }
    while (!writers.isEmpty()) {
      Thread.sleep(LOOK_EVERY_MS);
      writers.retainAll(writers(table));
    }
  }

  @Override
  public Map<String, String> debezium(List<TableName> tables) throws SQLException {
    Map<String, String> config = new HashMap<>();
    config.put(
        "driver.socketTimeout", Long.toString(settings.patience().timeout().toSeconds() + 1));
    settings.server().properties().forEach((name, value) -> config.put("driver." + name, value));
    config.merge("driver.options", SPELLING, (given, own) -> given + " " + own);
    config.put(Debezium.CONNECTOR_CLASS, "io.debezium.connector.postgresql.PostgresConnector");
    config.put("database.dbname", settings.server().database());
    config.put("plugin.name", "pgoutput");
    config.put("slot.name", slot.name());
    config.put("slot.max.retries", "1");
    config.put("slot.retry.delay.ms", "500");
    config.put("publication.name", publication.name());
    config.put("publication.autocreate.mode", "disabled");
    config.put("lsn.flush.mode", "connector");
    config.put("message.prefix.include.list", MESSAGE_PREFIX);
    config.put("snapshot.isolation.mode", "read_committed");
    config.put("include.unknown.datatypes", "true");
    if (!settings.sendsEnvelopes()) {
      config.put("sourceinfo.struct.maker", DebeziumLoader.EXTENSION);
    }
    return DebeziumSettings.of(settings, config, tables);
  }

  // With no lsn_proc, Debezium skips nothing: the server begins at the next commit.
  @Override
  public Map<String, Object> debeziumOffset(Map<String, Object> position) {
    return Map.of(LSN, lsn(position), COMMIT_LSN, lsn(position));
  }

  // Debezium takes a message for a commit, though it may lie before one that has been read.
  @Override
  public Map<String, Object> after(Map<String, ?> offset, Map<String, Object> previous) {
    return offset.get(COMMIT_LSN) instanceof Long commit && commit > lsn(previous)
        ? Map.of(LSN, commit)
        : previous;
  }

  @Override
  public Map<String, Object> before(SourceRecord truncation, Map<String, Object> previous) {
    return after(truncation.sourceOffset(), previous);
  }

  @Override
  public TableName inEvents(TableName table) {
    return table;
  }

  @Override
  public TableName tableOf(Struct source) {
    return new TableName(source.getString("schema"), "" + source.getString("table"));
  }

  @Override
  public Goal end() throws SQLException {
    long end = writeMessage();
    return offset -> offset.get(COMMIT_LSN) instanceof Long commit && commit >= end;
  }

  // The server sends nothing for transactions that touch no published table.
  @Override
  public void nudge(Map<String, Object> position) throws SQLException {
    long end = Long.parseLong(queries.texts("SELECT pg_current_wal_lsn() - '0/0'").get(0));
    if (end - lsn(position) > LAG_WORTH_A_NUDGE) {
      writeMessage();
    }
  }

  @Override
  public boolean isSilenceAnOutage() {
    return false;
  }

  // Until a table has stored a value out of line, each of its rows fits into a page. But it may
  // be compressed there, and a hundred times as large when it is read.
  @Override
  public int fetchSize(TableName table) throws SQLException {
    boolean hasLargeValues =
        queries.finds(
            """
            SELECT FROM pg_class WHERE oid IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass))
            AND pg_relation_size(nullif(reltoastrelid, 0)) > 0""",
            queries.quote(table),
            queries.quote(table));
    return hasLargeValues ? 32 : 256;
  }

  @Override
  public Cells cells() {
    return new PostgresCells();
  }

  @Override
  public void readLatest() throws SQLException {
    queries.session().execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
  }

  // A commit is in the log a moment before it shows, or until a synchronous standby has it.
  @Override
  public void awaitVisible(Struct source) throws SQLException, InterruptedException {
    long transaction = source.getInt64("txId");
    while (transaction != visibleTransaction
        && !queries
            .session()
            .query(
                "SELECT FROM pg_locks WHERE transactionid = ?::xid AND granted AND mode = 'ExclusiveLock'",
                row -> true,
                transaction)
            .isEmpty()) {
      Thread.sleep(1);
    }
    visibleTransaction = transaction;
  }

  @Override
  public List<TableName> losingRows(SourceRecord event) {
    return List.of();
  }

  /** Drops the slot and the publication; what is gone already is no failure. */
  void drop() throws SQLException, InterruptedException {
    slot.awaitIdle();
    if (slot.drop()) {
      LOG.info("Dropped the replication slot {}", slot.name());
    }
    if (publication.drop()) {
      LOG.info("Dropped the publication {}", publication.name());
    }
  }

  private List<String> writers(TableName table) throws SQLException {
    return queries.texts(
        """
        SELECT virtualtransaction FROM pg_locks WHERE mode = 'RowExclusiveLock' AND granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND relation IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass))""",
        queries.quote(table),
        queries.quote(table));
  }

  private long writeMessage() throws SQLException {
    return Long.parseLong(
        queries
            .texts(
                "SELECT pg_logical_emit_message(true, ?::text, ''::text) - '0/0'", MESSAGE_PREFIX)
            .get(0));
  }

  private static long lsn(Map<String, Object> position) {
    return Numbers.whole(requireNonNull(position.get(LSN), "The offset is not one of PostgreSQL"));
  }
}
