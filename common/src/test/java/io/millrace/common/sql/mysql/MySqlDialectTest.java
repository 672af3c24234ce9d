package io.millrace.common.sql.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mariadb.jdbc.Configuration;

class MySqlDialectTest {
  // The driver ignores a property that it does not know.
  @Test
  void everyPropertyThatIsAllowedIsOneOfTheDrivers() {
    List<String> known =
        Stream.of(Configuration.class.getDeclaredFields())
            .map(java.lang.reflect.Field::getName)
            .toList();

    assertThatThrownBy(() -> new MySqlDialect("jdbc:mysql://127.0.0.1/db?other=1"))
        .satisfies(
            refusal ->
                assertThat(refusal.getMessage().replaceFirst(".*allowed are ", "").split(", ", -1))
                    .contains("sslMode")
                    .isSubsetOf(known));
  }
}
