package io.millrace.source.database;

import io.millrace.common.config.Node;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.settings.TableTopics;
import io.millrace.common.value.JsonWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one reader reads. */
sealed interface Origin {
  /** What settings and messages call it. */
  String label();

  Map<String, String> partition();

  /** The SQL that stands behind FROM, under the alias {@code t}. */
  String from(Names names);

  /** Empty for a view or a query, of which less is known. */
  Optional<TableName> table();

  String topic(TableTopics topics);

  static String label(Map<String, String> partition) {
    return partition.getOrDefault(TableRules.KIND, DatabaseSource.QUERY);
  }

  /** A table or a view. */
  record Table(Relation relation) implements Origin {
    static String encode(List<Origin> tables) {
      return JsonWriter.text(
          tables.stream()
              .map(table -> ((Table) table).relation)
              .map(
                  found ->
                      List.of(
                          String.valueOf(found.name().schema()),
                          found.name().name(),
                          found.isAtHand(),
                          found.kind().name()))
              .toList());
    }

    static List<Origin> decode(@Nullable String text) {
      return text == null
          ? List.of()
          : Node.parse(text).items().stream().map(table -> decode(table.items())).toList();
    }

    private static Origin decode(List<Node> parts) {
      return new Table(
          new Relation(
              new TableName(parts.get(0).text(), parts.get(1).text()),
              Boolean.parseBoolean(parts.get(2).text()),
              Relation.Kind.valueOf(parts.get(3).text())));
    }

    @Override
    public String label() {
      return relation.label();
    }

    @Override
    public Map<String, String> partition() {
      return Map.of(TableRules.KIND, label());
    }

    @Override
    public String from(Names names) {
      return names.quote(relation.name()) + " AS t";
    }

    @Override
    public Optional<TableName> table() {
      return relation.kind() == Relation.Kind.VIEW
          ? Optional.empty()
          : Optional.of(relation.name());
    }

    @Override
    public String topic(TableTopics topics) {
      return topics.of(relation);
    }
  }

  /** The user's own SELECT. */
  record Query(String sql) implements Origin {
    private static final Pattern END = Pattern.compile(";(\\s*+--[^'\"\\n]*+)*+\\s*+$");

    static Origin of(String text) {
      return new Query(END.matcher(text).replaceFirst(""));
    }

    @Override
    public String label() {
      return DatabaseSource.QUERY;
    }

    @Override
    public Map<String, String> partition() {
      return Map.of(DatabaseSource.QUERY, DatabaseSource.QUERY);
    }

    // It may end in a comment.
    @Override
    public String from(Names names) {
      return "(" + sql + "\n) AS t";
    }

    @Override
    public Optional<TableName> table() {
      return Optional.empty();
    }

    @Override
    public String topic(TableTopics topics) {
      if (topics.namesTheTable()) {
        throw new IllegalArgumentException("is required for a query, which has no table's name");
      }
      return topics.of(new Relation(new TableName(null, label()), true, Relation.Kind.VIEW));
    }
  }
}
