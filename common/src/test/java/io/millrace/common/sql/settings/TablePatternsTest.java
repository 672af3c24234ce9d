package io.millrace.common.sql.settings;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.sql.Relation;
import io.millrace.common.sql.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternsTest {
  private static final List<Relation> ALL =
      List.of(
          relation("public", "orders", Relation.Kind.TABLE),
          relation("public", "Orders", Relation.Kind.TABLE),
          relation("public", "orders_2026", Relation.Kind.PARTITION),
          relation("public", "Open Items", Relation.Kind.VIEW),
          relation("sales", "orders", Relation.Kind.TABLE),
          relation("sales", "tmp_1", Relation.Kind.TABLE));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders                | orders
          public.Orders         | Orders
          open items            | Open Items
          orders_2026           | orders_2026
          *                     | Open Items,Orders,orders
          o*d*s, sales.orders   | Orders,orders,sales.orders
          *.orders, !public.*   | sales.orders
          sales.*, !sales.tmp_* | sales.orders
          orders*s              | ''
          """)
  void choosesByNameAndPattern(String setting, String labels) {
    assertThat(
            new TablePatterns(setting)
                .choose(ALL).stream().map(Relation::label).collect(joining(",")))
        .isEqualTo(labels);
  }

  @Test
  void aMissingNameGetsASuggestion() {
    assertThatThrownBy(() -> new TablePatterns("sales.order").choose(ALL))
        .hasMessageContaining("did you mean 'sales.orders'?");
  }

  @Test
  void aTopicIsNamedAfterItsTable() {
    assertThat(ALL.subList(3, 5).stream().map(new TableTopics(TableTopics.DEFAULT)::of))
        .containsExactly("Open_Items", "sales.orders");
  }

  private static Relation relation(String schema, String name, Relation.Kind kind) {
    return new Relation(new TableName(schema, name), schema.equals("public"), kind);
  }
}
