package io.millrace.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.value.Members;
import io.millrace.common.value.Numbers;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** The binary log of MySQL or MariaDB. */
final class Binlog implements ChangeLog {
  static final String FILE = "file";
  static final String POS = "pos";

  private static final String GTIDS = "gtids";
  private static final Pattern REMOVAL =
      Pattern.compile("(?i)^\\s*DROP\\s+TABLE\\b|\\b(TRUNCATE|DROP|EXCHANGE)\\s+PARTITION\\s");
  // Debezium does not say which table this is about.
  private static final Pattern REPLACEMENT =
      Pattern.compile(
          "(?i)\\bCREATE\\s+OR\\s+REPLACE\\s+TABLE\\s+(?:`?([^`.\\s(]+)`?\\.)?`?([^`.\\s(]+)");

  private final CdcSettings settings;
  private final Queries queries;
  private final Map<String, String> variables = new HashMap<>();
  private final boolean isMariaDb;
  private final BinlogMemory memory;

  Binlog(CdcSettings settings, Session session) throws SQLException {
    this.settings = settings;
    queries = new Queries(session);
    queries
        .rows("SHOW GLOBAL VARIABLES", row -> Map.entry(row.getString(1), "" + row.getString(2)))
        .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
    isMariaDb = variables.getOrDefault("version", "").contains("MariaDB");
    memory = new BinlogMemory(settings);
  }

  @Override
  public List<String> obstaclesOfServer() throws SQLException {
    return new BinlogChecks(settings, queries, variables).ofServer();
  }

  @Override
  public List<String> obstacles(List<TableName> tables) throws SQLException {
    return new BinlogChecks(settings, queries, variables).ofTables(tables);
  }

  // Debezium notes the position, and the definitions of all tables there, under a brief lock.
  @Override
  public Map<String, Object> begin(List<TableName> tables)
      throws SQLException, InterruptedException {
    Optional<Map<String, Object>> earlier = memory.firstPosition();
    if (earlier.isPresent()) {
      return earlier.get();
    }
    try (Debezium debezium = new Debezium(debezium(tables))) {
      Map<String, Object> position = after(debezium.snapshot(record -> {}), Map.of());
      memory.keepFirstPosition(position);
      return position;
    }
  }

  // With GTIDs the files may be those of a former primary, and Debezium does the check.
  @Override
  public void checkReach(Map<String, Object> position) throws SQLException {
    if (!position.containsKey(GTIDS)
        && !queries.texts("SHOW BINARY LOGS").contains(file(position))) {
      throw ChangeLog.gone("The binary log " + file(position) + " is no longer on the server");
    }
  }

  @Override
  public List<TableName> unfollowed(List<TableName> tables) {
    return List.of();
  }

  @Override
  public void follow(List<TableName> tables) {}

  @Override
  public void awaitWriters(TableName table) {}

  @Override
  public Map<String, String> debezium(List<TableName> tables) throws SQLException {
    Map<String, String> config = new HashMap<>(memory.debezium());
    boolean usesTls =
        !queries
            .rows("SHOW SESSION STATUS LIKE 'Ssl_cipher'", row -> row.getString(2))
            .get(0)
            .isEmpty();
    config.put("driver.socketTimeout", Long.toString(settings.patience().timeout().toMillis()));
    config.putAll(BinlogLogin.debezium(settings.server(), isMariaDb, usesTls));
    config.put(
        Debezium.CONNECTOR_CLASS,
        isMariaDb
            ? "io.debezium.connector.mariadb.MariaDbConnector"
            : "io.debezium.connector.mysql.MySqlConnector");
    // Two readers with one id would throw each other out.
    config.put(
        "database.server.id",
        Integer.toString(ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE)));
    // The interval is also that of the server's heartbeats. The task reconnects, not the client.
    config.put("connect.keep.alive", "false");
    config.put("connect.keep.alive.interval.ms", "500");
    config.put("connect.timeout.ms", Long.toString(settings.patience().timeout().toMillis()));
    config.put("include.schema.changes", "true");
    config.put("enable.time.adjuster", "false");
    config.put("bigint.unsigned.handling.mode", "precise");
    return DebeziumSettings.of(settings, config, tables);
  }

  @Override
  public Map<String, Object> debeziumOffset(Map<String, Object> position) {
    return position;
  }

  @Override
  public Map<String, Object> after(Map<String, ?> offset, Map<String, Object> previous) {
    Map<String, Object> position = new HashMap<>();
    for (String key : List.of(FILE, POS, GTIDS)) {
      Object value = offset.get(key);
      if (value != null) {
        position.put(key, value);
      }
    }
    return position;
  }

  // Outside a transaction, MySQL's offset lies behind its own event.
  @Override
  public Map<String, Object> before(SourceRecord truncation, Map<String, Object> previous) {
    Map<String, Object> position = after(truncation.sourceOffset(), previous);
    long event = Debezium.source(truncation).getInt64(POS);
    position.put(POS, Math.min(event, pos(position)));
    return position;
  }

  @Override
  public TableName inEvents(TableName table) {
    return "0".equals(variables.get("lower_case_table_names")) ? table : table.inLowerCase();
  }

  @Override
  public TableName tableOf(Struct source) {
    return inEvents(new TableName(source.getString("db"), "" + source.getString("table")));
  }

  @Override
  public Goal end() throws SQLException {
    List<Map.Entry<String, Long>> files =
        queries.rows("SHOW BINARY LOGS", row -> Map.entry(row.getString(1), row.getLong(2)));
    Map.Entry<String, Long> end = files.get(files.size() - 1);
    return offset ->
        file(offset).equals(end.getKey())
            ? pos(offset) >= end.getValue() || hasPassed(offset, end.getValue())
            : number(file(offset)) > number(end.getKey());
  }

  // After DDL, MariaDB's offset stays where it is and only counts the events that follow.
  private boolean hasPassed(Map<String, ?> offset, long end) throws SQLException {
    return isMariaDb
        && offset.get("event") instanceof Long events
        && queries
            .rows(
                "SHOW BINLOG EVENTS IN ? FROM ? LIMIT ?, 1",
                row -> row.getLong("Pos"),
                file(offset),
                pos(offset),
                events)
            .stream()
            .allMatch(next -> next >= end);
  }

  // Every event moves the position, whatever its table.
  @Override
  public void nudge(Map<String, Object> position) {}

  @Override
  public boolean isSilenceAnOutage() {
    return true;
  }

  // The server sends on regardless, so that a small step costs no round trip.
  @Override
  public int fetchSize(TableName table) {
    return 32;
  }

  @Override
  public Cells cells() {
    return new BinlogCells(isMariaDb);
  }

  // The dialect has set that for the session.
  @Override
  public void readLatest() {}

  @Override
  public void awaitVisible(Struct source) {}

  @Override
  public List<TableName> losingRows(SourceRecord event) {
    if (!(Members.get(event.value(), "ddl") instanceof String ddl)) {
      return List.of();
    }
    Struct source = Debezium.source(event);
    String database = source.getString("db");
    Matcher replaced = REPLACEMENT.matcher(ddl);
    if (replaced.find()) {
      return List.of(
          inEvents(
              new TableName(requireNonNullElse(replaced.group(1), database), replaced.group(2))));
    }
    return Stream.ofNullable(REMOVAL.matcher(ddl).find() ? source.getString("table") : null)
        .flatMap(names -> Stream.of(names.split(",", -1)))
        .map(name -> inEvents(new TableName(database, name)))
        .toList();
  }

  private static String file(Map<String, ?> position) {
    return requireNonNull(position.get(FILE), "The offset is not one of a binary log").toString();
  }

  private static long pos(Map<String, ?> position) {
    return Numbers.whole(requireNonNull(position.get(POS)));
  }

  private static long number(String file) {
    return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
  }
}
