package io.millrace.common.sql.postgres;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.sql.Dialect.Fault;
import io.millrace.common.sql.Distrust;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Whose fault a failure of PostgreSQL is. */
final class PostgresFaults {
  // Prefixes of SQLSTATE codes. 21 is one key twice in a statement, in spellings that only the
  // database knows to be equal; splitting the batch resolves it.
  private static final List<String> ROW_STATES =
      List.of("21", "22", "23", "44", "54000", "54001", "P0");
  private static final List<String> OUTAGE_STATES =
      List.of("08", "25006", "25P03", "25P04", "40", "53", "55006", "55P03", "57", "58", "72000");
  private static final Pattern DISTRUST =
      Pattern.compile("could not be verified by hostnameverifier");
  private static final ServerErrorMessage NO_DETAILS = new ServerErrorMessage("");

  private PostgresFaults() {}

  static Fault of(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    ServerErrorMessage details =
        failure instanceof PSQLException error
            ? requireNonNullElse(error.getServerErrorMessage(), NO_DETAILS)
            : NO_DETAILS;
    return switch (state) {
      case "23505" -> Fault.DUPLICATE;
      case "23503", "23001" -> Fault.REFERENCE;
      // A sequence has run out, which is no row's fault.
      case "2200H" -> Fault.SETUP;
      // The server wants a password, or TLS, and got none.
      case "08004" -> Fault.SETUP;
      case "08001", "08006" -> Distrust.explains(failure, DISTRUST) ? Fault.SETUP : Fault.OUTAGE;
      // A server that needs a vacuum refuses all writes, with the code of a row that is too large.
      case "54000" ->
          String.valueOf(details.getRoutine()).startsWith("GetNew") ? Fault.OUTAGE : Fault.ROW;
      // The database takes no connections for the time being.
      case "55000" -> "CheckMyDatabase".equals(details.getRoutine()) ? Fault.OUTAGE : Fault.SETUP;
      default -> {
        if (ROW_STATES.stream().anyMatch(state::startsWith)) {
          // Rows are bound, so a bad value that has a place in the statement is a setting's.
          yield details.getPosition() > 0 ? Fault.SETUP : Fault.ROW;
        }
        yield OUTAGE_STATES.stream().anyMatch(state::startsWith) ? Fault.OUTAGE : Fault.SETUP;
      }
    };
  }
}
