package io.millrace.common.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.sql.Dialect.Fault;
import io.millrace.common.sql.mysql.MySqlDialect;
import io.millrace.common.sql.postgres.PostgresDialect;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures that a test's server cannot be brought to give, as the drivers throw them. */
class FaultsTest {
  private static final Dialect POSTGRES = new PostgresDialect("jdbc:postgresql://127.0.0.1/db");
  private static final Dialect MYSQL = new MySqlDialect("jdbc:mysql://127.0.0.1/db");

  @ParameterizedTest
  @CsvSource({
    "3675, HY000, OUTAGE, the disk is full",
    "1598, HY000, OUTAGE, the binary log cannot be written",
    "1878, HY000, OUTAGE, a temporary file cannot be written",
    "1874, HY000, OUTAGE, InnoDB is read-only",
    "3169, HY000, OUTAGE, the session was killed",
    "1129, HY000, OUTAGE, the host is blocked after broken connections",
    "1040, HY000, OUTAGE, too many connections",
    "1251, 08004, SETUP, the login's method is unknown",
    "3643, HY000, ROW, a geometry has another SRID",
    "1591, HY000, ROW, no partition takes the row"
  })
  void mySqlIsJudgedByItsErrorCode(int code, String state, Fault fault, String meaning) {
    assertThat(MYSQL.fault(new SQLException(meaning, state, code))).isEqualTo(fault);
  }

  @ParameterizedTest
  @CsvSource({
    "53100, OUTAGE, the disk is full",
    "53300, OUTAGE, too many connections",
    "57P03, OUTAGE, the server is starting",
    "72000, OUTAGE, the snapshot is too old",
    "55000, SETUP, a table lacks a replica identity",
    "08006, SETUP, The hostname db could not be verified by hostnameverifier PgjdbcHostnameVerifier."
  })
  void postgresIsJudgedByItsState(String state, Fault fault, String meaning) {
    assertThat(POSTGRES.fault(new SQLException(meaning, state))).isEqualTo(fault);
  }

  @Test
  void aHandshakeThatBreaksOffIsAnOutageButOneWithAnUntrustedServerIsNot() {
    for (Dialect dialect : List.of(POSTGRES, MYSQL)) {
      SSLHandshakeException handshake = new SSLHandshakeException("failed");
      SQLException failure = new SQLException("SSL error", "08006", handshake);
      assertThat(dialect.fault(failure)).isEqualTo(Fault.OUTAGE);

      handshake.initCause(new CertificateException());

      assertThat(dialect.fault(failure)).isEqualTo(Fault.SETUP);
    }
  }
}
