package io.millrace.common.sql.settings;

import io.millrace.common.config.TopicNames;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.sql.Relation;
import java.util.Set;

/** The setting {@code topic} of a database source, which is a template. */
public final class TableTopics {
  public static final String SETTING = "topic";
  public static final String DEFAULT = "{{ $table }}";

  private final Template template;

  public TableTopics(String text) {
    template = Template.compile(text, Set.of("table", "schema", "name"));
  }

  /** A character that a topic cannot have becomes an underscore. */
  public String of(Relation table) {
    return template.text(
        null,
        Variables.NONE
            .with("table", table.label())
            .with("schema", table.name().schema())
            .with("name", table.name().name()),
        TopicNames::legal);
  }

  /** Whether each table has a topic of its own. */
  public boolean namesTheTable() {
    return template.uses("table") || template.uses("name") || template.uses("schema");
  }
}
