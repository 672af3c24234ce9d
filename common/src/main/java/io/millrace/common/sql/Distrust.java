package io.millrace.common.sql;

import java.io.FileNotFoundException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Drivers give a server that TLS does not trust the SQLSTATE of one that is out of reach. */
public final class Distrust {
  private Distrust() {}

  /** {@code words} finds the driver's own refusals, which have no cause to know them by. */
  public static boolean explains(SQLException failure, Pattern words) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof CertificateException || link instanceof FileNotFoundException) {
        return true;
      }
    }
    return words.matcher(String.valueOf(failure.getMessage())).find();
  }
}
