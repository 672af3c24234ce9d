package io.millrace.common.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.HexFormat;
import java.util.function.Predicate;

/**
 * A database's rules for the names of tables and columns.
 *
 * @param keepsCase whether two columns may differ in letter case alone
 * @param isAllowed whether the database stores a name as it is
 */
public record Names(char quoteMark, boolean keepsCase, Predicate<String> isAllowed) {
  // More than any database with a limit allows.
  private static final int LONGEST_STEM = 64;

  public String quote(String name) {
    String mark = String.valueOf(quoteMark);
    return mark + name.replace(mark, mark + mark) + mark;
  }

  public String quote(TableName table) {
    return table.schema() == null
        ? quote(table.name())
        : quote(table.schema()) + "." + quote(table.name());
  }

  /**
   * The name itself if it is allowed; otherwise as much of it as fits, and a hash of the whole.
   * Existing tables depend on the result, so it must never change.
   */
  public String stored(String name) {
    if (isStorable(name)) {
      return name;
    }
    String suffix =
        "_" + HexFormat.of().toHexDigits(Hashing.murmur3_32().hashBytesToInt(name.getBytes(UTF_8)));
    StringBuilder stem = new StringBuilder();
    name.chars()
        .limit(LONGEST_STEM)
        .forEach(
            unit ->
                stem.append(unit == 0 || Character.isSurrogate((char) unit) ? '_' : (char) unit));
    while (!isStorable(stem + suffix)) {
      stem.setLength(stem.length() - 1);
    }
    return stem + suffix;
  }

  private boolean isStorable(String name) {
    return !name.isEmpty()
        && name.indexOf(0) < 0
        && UTF_8.newEncoder().canEncode(name)
        && isAllowed.test(name);
  }
}
