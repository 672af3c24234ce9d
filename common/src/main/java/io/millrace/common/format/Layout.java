package io.millrace.common.format;

import io.millrace.common.value.JsonReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a document is written, and where its records lie.
 *
 * @param path the keys that lead to the list of records, where that is known
 */
public record Layout(Format format, boolean gzip, char delimiter, Optional<List<String>> path) {
  public static final Layout JSON_DOCUMENT = new Layout(Format.JSON, false, ',', Optional.empty());

  /** The values of {@code format}. A document of lines or rows is the list of its records. */
  public enum Format {
    JSON,
    JSONL,
    XML,
    CSV
  }

  /**
   * Reads a whole document. Its records are added to {@code records}, and that list stands in their
   * place in the result; a list that keeps nothing so makes this a streaming read.
   */
  public @Nullable Object parse(
      InputStream in, @Nullable Charset declared, JsonReader json, List<Object> records)
      throws IOException {
    return switch (format) {
      case JSON -> new JsonDocument(json, path, records).read(in, declared);
      case JSONL -> Lines.json(Lines.decode(in, declared), json, records);
      case CSV -> Lines.csv(Lines.decode(in, declared), delimiter, records);
      case XML -> new XmlDocument(path.orElse(List.of()), records).read(in, declared);
    };
  }
}
