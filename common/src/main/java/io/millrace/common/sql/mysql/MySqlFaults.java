package io.millrace.common.sql.mysql;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.sql.Dialect.Fault;
import io.millrace.common.sql.Distrust;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.mariadb.jdbc.export.MaxAllowedPacketException;

/** Whose fault a failure of MySQL or MariaDB is. Most of their errors share the state HY000. */
final class MySqlFaults {
  static final String NO_TLS = "ssl not enabled in the server";

  private static final Pattern DISTRUST =
      Pattern.compile(NO_TLS + "|SSL hostname verification|Self signed|if SSL is not enabled");
  private static final int UNKNOWN_LOGIN_METHOD = 1251;
  private static final Set<Integer> REFERENCE_CODES = Set.of(1216, 1217, 1451, 1452);
  private static final Set<Integer> DUPLICATE_CODES = Set.of(1062, 1586);
  private static final Set<Integer> ROW_CODES =
      Stream.of(
              // A row that is too large, lacks a value, or has one that its column or index cannot
              // hold.
              List.of(1118, 1265, 1300, 1364, 1366, 1713, 3643, 3751),
              // A check, a view's check, a trigger's SIGNAL, no partition.
              List.of(3819, 1369, 1644, 1526, 1591))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());
  private static final Set<Integer> OUTAGE_CODES =
      Stream.of(
              // The disk is full, or a file cannot be had.
              List.of(3, 1004, 1016, 1021, 1026, 1030, 1114, 1598, 1878, 3019, 3675),
              // The memory is full.
              List.of(1037, 1038, 1041, 1135, 1197, 1206, 3015),
              // Locks, a savepoint lost to a deadlock, time-outs, and a table or commit that met
              // another.
              List.of(1020, 1180, 1205, 1213, 1305, 1412, 1615, 1637, 1969, 3024, 3100, 3101),
              // The server or the schema is read-only.
              List.of(1290, 1792, 1836, 1874, 3989),
              // The server is busy, takes no connections for the time being, or ends the session.
              List.of(1040, 1053, 1129, 1203, 1226, 1317, 1927, 3032, 3169, 4031))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  private MySqlFaults() {}

  static Fault of(SQLException failure) {
    int code = failure.getErrorCode();
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (REFERENCE_CODES.contains(code)) {
      return Fault.REFERENCE;
    }
    if (DUPLICATE_CODES.contains(code)) {
      return Fault.DUPLICATE;
    }
    if (ROW_CODES.contains(code)
        || state.matches("2[23]...")
        || failure.getCause() instanceof MaxAllowedPacketException) {
      return Fault.ROW;
    }
    if (code == UNKNOWN_LOGIN_METHOD || Distrust.explains(failure, DISTRUST)) {
      return Fault.SETUP;
    }
    return OUTAGE_CODES.contains(code) || state.matches("(08|40|25S)\\w+")
        ? Fault.OUTAGE
        : Fault.SETUP;
  }
}
