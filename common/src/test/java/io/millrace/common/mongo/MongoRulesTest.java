package io.millrace.common.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.MongoException;
import com.mongodb.MongoServerUnavailableException;
import com.mongodb.client.MongoClient;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.testing.Servers;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the driver and a cluster do that the server of the other tests never shows. */
class MongoRulesTest {
  @ParameterizedTest
  @CsvSource({"appName=a, majority", "journal=true, majority", "w=2&journal=true, 2"})
  void onlyWReplacesTheMajority(String options, String w) {
    try (MongoClient client = login(options).connect(Duration.ofSeconds(1))) {
      assertThat(client.getWriteConcern().getWObject()).hasToString(w);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tlsCAFile", "socketTimeoutMS", "replicaSett"})
  void anOptionThatTheDriverWouldIgnoreIsRefused(String name) {
    assertThatThrownBy(() -> login("TLS=true;" + name + "=1"))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll(name, "replicaSet,");
  }

  @ParameterizedTest
  @CsvSource({
    "13388, StaleConfig",
    "365, TemporarilyUnavailable",
    "433, AdmissionQueueOverflow",
    "264, TooManyFilesOpen",
    "237, CursorKilled"
  })
  void aClusterAtWorkIsWaitedOut(int code, String name) {
    assertThat(MongoFaults.isOutage(new MongoException(code, name))).isTrue();
  }

  @Test
  void aMemberThatLeavesAndAStreamThatMayResumeAreWaitedOut() {
    MongoException stream = new MongoException(8, "unknown");
    assertThat(MongoFaults.isOutage(stream)).isFalse();

    stream.addLabel("ResumableChangeStreamError");

    assertThat(MongoFaults.isOutage(stream)).isTrue();
    assertThat(MongoFaults.isOutage(new MongoServerUnavailableException("gone"))).isTrue();
  }

  private static MongoLogin login(String options) {
    String url = "mongodb://127.0.0.1:" + Servers.freePort() + "/db?" + options;
    return new MongoLogin(
        new Settings(MongoLogin.define(new ConfigDef()), Map.of("connection.url", url)));
  }
}
