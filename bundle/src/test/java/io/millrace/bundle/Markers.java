package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.regex.Pattern;

/**
 * Makes up secrets, and finds them again. Each begins and ends with a stem that no escaping
 * changes, so half of one is found too.
 */
final class Markers {
  private static final String NEEDS_ENCODING = "/+=&\"%@:'\\;<";
  private static final int CONTEXT = 150;

  private final String stem;
  private final Path folder;
  private final List<String> made = new CopyOnWriteArrayList<>();
  private final Set<String> needles = new CopyOnWriteArraySet<>();

  /** The stem is of letters and digits, and the folder is the config provider's. */
  Markers(String stem, Path folder) {
    this.stem = stem;
    this.folder = folder;
    watch(stem);
  }

  synchronized String next() {
    String end = stem + (1000 + made.size());
    made.add(end + NEEDS_ENCODING + end);
    return made.get(made.size() - 1);
  }

  /** Looks for this text as well: as it is, in hexadecimal, and at each alignment of Base64. */
  private void watch(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    needles.add(text);
    needles.add(HexFormat.of().formatHex(bytes));
    needles.add(HexFormat.of().withUpperCase().formatHex(bytes));
    for (int skipped = 0; skipped < 3; skipped++) {
      byte[] groups =
          Arrays.copyOfRange(bytes, skipped, bytes.length - (bytes.length - skipped) % 3);
      needles.add(Base64.getEncoder().encodeToString(groups));
      needles.add(Base64.getUrlEncoder().encodeToString(groups));
    }
  }

  /** A reference by which the config provider gives this value. */
  String provided(String value) {
    try {
      Path file = Files.createTempFile(Files.createDirectories(folder), "value", "");
      return "${directory:" + folder + ":" + Files.writeString(file, value).getFileName() + "}";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A marker can only stand beside a key, so the end of the key itself is looked for too. */
  String providedPem(String pem) {
    int end = pem.indexOf("\n-----END") - 4;
    watch(pem.substring(end - 16, end));
    return provided(next() + "\n" + pem);
  }

  /** The whole markers of which the text holds an end. */
  List<String> namedIn(String text) {
    return Pattern.compile(stem + "(\\d{4})")
        .matcher(text)
        .results()
        .map(end -> made.get(Integer.parseInt(end.group(1)) - 1000))
        .distinct()
        .toList();
  }

  /** For each line that holds a marker, the line's beginning and what stands around the marker. */
  List<String> leaksIn(String text) {
    return text.lines()
        .flatMap(
            line ->
                needles.stream()
                    .map(line::indexOf)
                    .filter(at -> at >= 0)
                    .limit(1)
                    .map(
                        at ->
                            line.substring(0, Math.min(CONTEXT, at))
                                + " ... "
                                + line.substring(
                                    Math.max(0, at - CONTEXT / 2),
                                    Math.min(line.length(), at + CONTEXT / 2))))
        .toList();
  }
}
