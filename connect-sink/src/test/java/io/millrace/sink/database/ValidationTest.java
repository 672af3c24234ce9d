package io.millrace.sink.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      auto.creat        | true                                              | auto.creat: unknown setting; did you mean 'auto.create'?
      auto.create       | maybe                                             | auto.create
      insert.mode       | merge                                             | insert.mode
      table.name.format | a.b.c                                             | table.name.format: expected table or schema.table
      connection.url    | postgres://ann:hunter2@127.0.0.1/crm              | connection.url: expected jdbc:postgresql
      connection.url    | jdbc:postgresql://ann:hunter2@127.0.0.1/crm       | connection.url: expected jdbc:postgresql
      connection.url    | jdbc:postgresql://127.0.0.1/crm?socketFactory=a.B | socketFactory is refused
      connection.url    | jdbc:postgresql://127.0.0.1/crm?sslkey=/key.pem   | MILLRACE_FILE_ROOTS
      connection.url    | jdbc:postgresql://127.0.0.1/crm?connectExecutor=a.B | connectExecutor is refused
      connection.url    | jdbc:mysql://127.0.0.1/crm?allowLocalInfile=true  | allowLocalInfile is refused
      connection.url    | jdbc:mariadb://127.0.0.1/crm?password=a&hunter2 | behind a password is refused
      connection.url    | jdbc:mariadb://127.0.0.1/crm?password=hunter2&sslMode=odd | is not valid
      connection.url    | jdbc:mysql://127.0.0.1/crm?keyStore=/key.p12      | MILLRACE_FILE_ROOTS
      connection.url    | jdbc:mysql://127.0.0.1/crm?serverSslCert=classpath:a | an absolute path
      connection.url    | jdbc:mysql://address=(localSocket=/a)/crm         | expected jdbc:mysql
      delete.set        | active                                            | delete.set: expected columns
      topic.a.b.pk.field | id                                               | topic.a.b.pk.field: expected topic.<name>.<setting>
      topic.a.b.insert.mode | merge                                         | topic.a.b.insert.mode:
      topic.a.table.name.format | ${key}                                    | topic.a.table.name.format: ${topic} is the only
      connection.url    | jdbc:sqlite::memory:                              | a plain path
      connection.url    | jdbc:sqlite:/crm.db                               | MILLRACE_FILE_ROOTS
      """)
  void aWrongSettingIsNamedAndNoSecretIs(String name, String value, String expected) {
    Map<String, String> config =
        new HashMap<>(
            Map.of(
                "topics",
                "people",
                "errors.deadletterqueue.topic.name",
                "bad",
                "connection.url",
                "jdbc:postgresql://127.0.0.1/crm"));
    config.put(name, value);

    assertThat(new DatabaseSinkConnector().validate(config).configValues())
        .flatMap(ConfigValue::errorMessages)
        .singleElement()
        .asString()
        .contains(expected)
        .doesNotContain("hunter2");
  }
}
