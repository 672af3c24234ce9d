package io.millrace.sink.database;

import io.millrace.common.sql.Names;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.sink.change.Change;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Settles the table and the key for a topic's changes, and has the table made or widened for them.
 */
record Targets(Tables tables, Names names) {
  /** Empty for a table that is yet to be created, and from which the changes only delete. */
  Optional<Target> prepare(TableRules rules, String topic, List<Change> changes)
      throws SQLException {
    TableName name = rules.tableFor(topic);
    Table table = rules.autoCreate() ? tables.find(name).orElse(null) : tables.require(name);

    if (table == null && changes.stream().allMatch(Change::isDelete)) {
      return Optional.empty();
    }
    if (table == null) {
      TableDraft draft = new TableDraft(names, List.of(), written(changes), rules.deleteSet());
      List<String> key = draft.addKey(key(rules, name, List.of(), changes));
      table = tables.create(name, draft.columns(), key);
    }
    if (rules.autoEvolve()) {
      table =
          tables.evolve(
              name,
              table,
              new TableDraft(names, table.columns(), wider(table, changes), rules.deleteSet()));
    }
    return Optional.of(
        new Target(table, names, rules, key(rules, name, table.primaryKey(), changes)));
  }

  private static List<Change> written(List<Change> changes) {
    return changes.stream().filter(change -> !change.isDelete()).toList();
  }

  private static List<Change> wider(Table table, List<Change> changes) {
    return changes.stream()
        .filter(change -> !change.isDelete() && hasOtherField(table, change))
        .toList();
  }

  private static boolean hasOtherField(Table table, Change change) {
    for (Object field : change.fields().keySet()) {
      if (!table.hasExactly(String.valueOf(field))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> key(
      TableRules rules, TableName name, List<String> primaryKey, List<Change> changes) {
    boolean inserts = rules.mode() == TableRules.Mode.INSERT;
    if (!rules.keyFields().isEmpty() || (inserts && !rules.deletes())) {
      return rules.keyFields();
    }
    if (!primaryKey.isEmpty()) {
      return primaryKey;
    }
    // Inserting keyed records would add each row again whenever it changes or is read again.
    return TableDraft.keyOf(changes)
        .filter(key -> !key.isEmpty() || inserts || rules.mode() == TableRules.Mode.AUTO)
        .orElseThrow(
            () ->
                new ConnectException(
                    "Cannot tell which columns of %s are its key; set %s, or %s=insert to append"
                        .formatted(name, TableRules.PK_FIELDS, TableRules.INSERT_MODE)));
  }
}
