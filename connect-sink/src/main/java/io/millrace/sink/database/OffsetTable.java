package io.millrace.sink.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.task.Outage;
import io.millrace.common.value.StoredFormat;
import io.millrace.sink.change.Changes;
import io.millrace.sink.task.Outcome;
import io.millrace.sink.task.Partitions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * The offsets of {@code exactly.once}: a row for each connector and partition.
 *
 * <p>A transaction locks its partitions' rows first, applies only records at or beyond the stored
 * offset, and moves that offset before it commits. So a record is applied once, whichever task
 * brings it and however often. That is also the fence: a stale task waits for the lock, and then
 * finds that its successor has written its records.
 */
final class OffsetTable {
  private static final StoredFormat FORMAT = new StoredFormat(1);
  private static final List<String> KEY = List.of("connector", "topic", "kafka_partition");
  private static final String WHERE = " WHERE connector = ? AND topic = ? AND kafka_partition = ?";

  private static final Outcome APPLIED =
      new Outcome.Skipped(
          "the stored offsets show that it has been written; if the topic was created anew, reset the connector's offsets");

  private final Session session;
  private final String table;
  private final String connector;

  /**
   * How far a partition has been applied.
   *
   * @param offset the next to apply
   * @param timestamp no record below it is newer
   * @param firstOffset with {@code firstTimestamp}, the first record that was applied
   */
  record Mark(long offset, long timestamp, long firstOffset, long firstTimestamp) {
    private static final Mark START = new Mark(0, Long.MIN_VALUE, -1, Long.MIN_VALUE);

    boolean isStart() {
      return offset == 0;
    }

    Mark beyond(SinkRecord record) {
      long at = record.originalKafkaOffset();
      return isStart()
          ? new Mark(at + 1, time(record), at, time(record))
          : new Mark(at + 1, Math.max(timestamp, time(record)), firstOffset, firstTimestamp);
    }

    /** Whether a record below the offset cannot be one that was applied. */
    boolean isOfAnotherTopic(SinkRecord record) {
      return record.originalKafkaOffset() == firstOffset
          ? time(record) != firstTimestamp
          : time(record) > timestamp;
    }

    private static long time(SinkRecord record) {
      return requireNonNullElse(record.timestamp(), Long.MIN_VALUE);
    }
  }

  private OffsetTable(Session session, String table, String connector) {
    this.session = session;
    this.table = table;
    this.connector = connector;
  }

  /** Creates the table if it is missing. */
  static OffsetTable open(Session session, Tables tables, TableName name, String connector)
      throws SQLException {
    Table table = tables.find(name).orElse(null);
    if (table == null) {
      Map<String, ValueKind> columns = new LinkedHashMap<>();
      columns.put("connector", ValueKind.TEXT);
      columns.put("topic", ValueKind.TEXT);
      columns.put("kafka_partition", ValueKind.INT32);
      columns.put("next_offset", ValueKind.INT64);
      columns.put("latest_timestamp", ValueKind.INT64);
      columns.put("first_offset", ValueKind.INT64);
      columns.put("first_timestamp", ValueKind.INT64);
      columns.put("version", ValueKind.INT32);
      table = tables.create(name, columns, KEY);
    }
    return new OffsetTable(session, session.dialect().names().quote(table.name()), connector);
  }

  /**
   * Locks the partitions of a batch until the transaction ends, and skips the records that have
   * been applied. Returns the marks to store once the others are.
   */
  Map<TopicPartition, Mark> claim(List<SinkRecord> batch, Changes changes, Continuity continuity)
      throws SQLException {
    Map<TopicPartition, Long> firsts = new HashMap<>();
    batch.forEach(
        record -> firsts.putIfAbsent(Partitions.of(record), record.originalKafkaOffset()));
    Map<TopicPartition, Mark> marks = lock(firsts.keySet());
    continuity.check(firsts, marks);
    for (int i = 0; i < batch.size(); i++) {
      SinkRecord record = batch.get(i);
      TopicPartition partition = Partitions.of(record);
      Mark mark = requireNonNull(marks.get(partition));
      if (record.originalKafkaOffset() >= mark.offset) {
        marks.put(partition, mark.beyond(record));
      } else if (mark.isOfAnotherTopic(record)) {
        throw new ConnectException(
            "Offset %d of %s counts as written in %s, but the record's timestamp shows that it was not. If the topic was created anew, reset the connector's offsets or delete its rows in that table"
                .formatted(record.originalKafkaOffset(), partition, table));
      } else {
        changes.settle(i, APPLIED);
      }
    }
    return marks;
  }

  void store(Map<TopicPartition, Mark> marks) throws SQLException {
    for (Map.Entry<TopicPartition, Mark> mark : marks.entrySet()) {
      session.update(
          "UPDATE "
              + table
              + " SET next_offset = ?, latest_timestamp = ?, first_offset = ?, first_timestamp = ?"
              + WHERE,
          mark.getValue()
              .offset, // Records that were rejected or filtered out are not newer than this either.
          Math.max(mark.getValue().timestamp, System.currentTimeMillis()),
          mark.getValue().firstOffset,
          mark.getValue().firstTimestamp,
          connector,
          mark.getKey().topic(),
          mark.getKey().partition());
    }
  }

  /** With no mark, a partition is applied from wherever Connect reads it. */
  void forget(TopicPartition partition) throws SQLException {
    session.update("DELETE FROM " + table + WHERE, key(partition));
  }

  void forgetAll() throws SQLException {
    session.update("DELETE FROM " + table + " WHERE connector = ?", connector);
  }

  private Map<TopicPartition, Mark> lock(Set<TopicPartition> wanted) throws SQLException {
    // In one order, so that two tasks do not deadlock.
    List<TopicPartition> partitions =
        wanted.stream().sorted(Comparator.comparing(TopicPartition::toString)).toList();
    for (TopicPartition partition : partitions) {
      if (session.update("UPDATE " + table + " SET version = version" + WHERE, key(partition))
          == 0) {
        insert(partition);
      }
    }
    Map<TopicPartition, Mark> marks = new HashMap<>();
    for (TopicPartition partition : partitions) {
      String query =
          "SELECT version, next_offset, latest_timestamp, first_offset, first_timestamp FROM "
              + table
              + WHERE;
      marks.put(partition, session.query(query, this::read, key(partition)).get(0));
    }
    return marks;
  }

  private void insert(TopicPartition partition) throws SQLException {
    try {
      session.update(
          "INSERT INTO "
              + table
              + " (connector, topic, kafka_partition, next_offset, latest_timestamp, first_offset, first_timestamp, version) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          connector,
          partition.topic(),
          partition.partition(),
          Mark.START.offset,
          Mark.START.timestamp,
          Mark.START.firstOffset,
          Mark.START.firstTimestamp,
          FORMAT.version());
    } catch (SQLException e) {
      if (session.dialect().fault(e) == Dialect.Fault.DUPLICATE) {
        throw new Outage("Another task began to write " + partition + " at the same moment", e);
      }
      throw e;
    }
  }

  private Mark read(ResultSet row) throws SQLException {
    FORMAT.check("A row of " + table, row.getLong(1));
    return new Mark(row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5));
  }

  private Object[] key(TopicPartition partition) {
    return new Object[] {connector, partition.topic(), partition.partition()};
  }
}
