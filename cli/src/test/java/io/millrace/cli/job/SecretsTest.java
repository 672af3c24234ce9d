package io.millrace.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "${env:URL}, true",
    "http://me:${env:WORD}@proxy:80, true",
    "jdbc:postgresql://db/crm?password=${env:WORD}&ssl=true, true",
    "http://me:word@${env:HOST}, false",
    "jdbc:postgresql://${env:HOST}/crm?password=word, false",
    "word, false"
  })
  void aReferenceBesideAPasswordDoesNotProvideIt(String value, boolean isProvided) {
    assertThat(Secrets.isProvided(value)).isEqualTo(isProvided);
  }
}
