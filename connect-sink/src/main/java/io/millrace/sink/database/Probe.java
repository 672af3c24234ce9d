package io.millrace.sink.database;

import io.millrace.sink.change.Change;
import io.millrace.sink.change.Changes;
import io.millrace.sink.task.Outcome;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;

/** Checks that the tables can take some records, without writing to the database. */
final class Probe {
  private Probe() {}

  static List<String> problems(
      DatabaseSink sink, Channel channel, List<String> topics, List<SinkRecord> sample)
      throws SQLException {
    List<String> problems = new ArrayList<>();
    for (String topic : topics) {
      TableRules rules = sink.rules().of(topic);
      if (rules.autoCreate() && channel.tables().find(rules.tableFor(topic)).isEmpty()) {
        continue;
      }
      Changes changes =
          new Changes(
              sample.stream().filter(record -> record.topic().equals(topic)).toList(),
              any -> rules.deletes());
      List<Change> all = new ArrayList<>();
      changes.forEach((change, position) -> all.add(change));
      if (all.isEmpty() || rules.autoEvolve()) {
        channel.tables().require(rules.tableFor(topic));
      } else {
        Target target = channel.targets().prepare(rules, topic, all).orElseThrow();
        changes.forEach((change, position) -> target.row(change));
      }
      for (Outcome outcome : changes.outcomes()) {
        if (outcome instanceof Outcome.Rejected rejected) {
          problems.add("a record would be rejected: " + rejected.reason());
        }
      }
    }
    return problems;
  }
}
