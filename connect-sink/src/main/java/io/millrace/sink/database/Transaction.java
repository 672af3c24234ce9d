package io.millrace.sink.database;

import io.millrace.common.sql.Destination;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.sink.change.Change;
import io.millrace.sink.change.Changes;
import io.millrace.sink.task.Outcome;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** One attempt to write a batch, which is committed whole or not at all. */
final class Transaction {
  private final DatabaseSink sink;
  private final Channel channel;
  private final List<SinkRecord> batch;
  private final Changes changes;
  private final Set<TableName> tablesUsed = new HashSet<>();
  private final List<Stretch> stretches = new ArrayList<>();

  /** Rows that go to one target, one after the other. */
  private record Stretch(Target target, List<Row> rows) {}

  Transaction(DatabaseSink sink, Channel channel, List<SinkRecord> batch) {
    this.sink = sink;
    this.channel = channel;
    this.batch = batch;
    this.changes = new Changes(batch, topic -> sink.rules().of(topic).deletes());
  }

  /** Empty if a table turned out to have changed; nothing is written then. */
  Optional<List<Outcome>> run(Continuity continuity) throws SQLException {
    Map<String, Target> targets = targets();
    OffsetTable offsets = channel.offsets();
    channel.session().begin();
    Map<TopicPartition, OffsetTable.Mark> marks =
        offsets == null ? Map.of() : offsets.claim(batch, changes, continuity);
    convert(targets);
    boolean writes =
        offsets == null
            || changes.outcomes().stream().noneMatch(Outcome.Rejected.class::isInstance);
    if (writes) {
      for (Stretch stretch : stretches) {
        channel.loader().write(stretch.target.destination(), stretch.rows);
      }
      if (offsets != null) {
        offsets.store(marks);
      }
    } else {
      changes.forEach((change, position) -> changes.settle(position, Outcome.AGAIN));
    }
    // Asked last: the writes hold locks that keep the tables as they are until the commit.
    if (tablesHaveChanged()) {
      channel.session().rollback();
      return Optional.empty();
    }
    channel.session().commit();
    if (writes) {
      continuity.committed(marks);
    }
    return Optional.of(changes.outcomes());
  }

  boolean tablesHaveChanged() throws SQLException {
    return channel.tables().haveChanged(tablesUsed);
  }

  /** Says what the database refused, with the columns if this was a single row. */
  String describe(SQLException refusal) throws SQLException {
    if (batch.size() > 1 || stretches.isEmpty()) {
      return "the database refused it";
    }
    Table table = stretches.get(0).target.destination().table();
    List<String> columns = channel.tables().blame(table, stretches.get(0).rows.get(0), refusal);
    return "the database refused it for "
        + (columns.isEmpty()
            ? ""
            : (columns.size() == 1 ? "column " : "columns ") + String.join(", ", columns) + " of ")
        + table.name();
  }

  private Map<String, Target> targets() throws SQLException {
    Map<String, List<Change>> byTopic = new LinkedHashMap<>();
    changes.forEach(
        (change, position) ->
            byTopic
                .computeIfAbsent(change.record().topic(), topic -> new ArrayList<>())
                .add(change));
    Map<String, Target> targets = new HashMap<>();
    for (Map.Entry<String, List<Change>> topic : byTopic.entrySet()) {
      TableRules rules = sink.rules().of(topic.getKey());
      tablesUsed.add(rules.tableFor(topic.getKey()));
      channel
          .targets()
          .prepare(rules, topic.getKey(), topic.getValue())
          .ifPresent(target -> targets.put(topic.getKey(), target));
    }
    return targets;
  }

  private void convert(Map<String, Target> targets) {
    // Tables that know nothing of each other each take all their rows at once.
    boolean gathers =
        targets.values().stream()
                .map(Target::destination)
                .filter(Destination::isIndependent)
                .map(destination -> destination.table().name())
                .distinct()
                .count()
            == targets.size();
    Map<Target, Stretch> open = new HashMap<>();
    changes.forEach(
        (change, position) -> {
          Target target = targets.get(change.record().topic());
          if (target == null) {
            return;
          }
          Row row = target.row(change);
          Stretch stretch = open.get(target);
          if (stretch == null) {
            if (!gathers) {
              open.clear();
            }
            stretch = new Stretch(target, new ArrayList<>());
            open.put(target, stretch);
            stretches.add(stretch);
          }
          stretch.rows.add(row);
        });
  }
}
