package io.millrace.common.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParseException;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Values;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The formats that are a record after a record: JSON Lines and CSV. */
final class Lines {
  private Lines() {}

  /** The declared charset, else a byte-order mark's, else UTF-8. A wrong byte is an error. */
  static Reader decode(InputStream in, @Nullable Charset declared) {
    return declared == null || declared.equals(UTF_8)
        ? new UnicodeReader(in)
        : new InputStreamReader(in, declared.newDecoder());
  }

  static List<Object> json(Reader text, JsonReader json, List<Object> records) throws IOException {
    BufferedReader lines = new BufferedReader(text);
    Object last = null;
    long number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      if (!line.isBlank()) {
        last = jsonLine(line, number, json);
        records.add(last);
      }
    }
    if (last instanceof Malformed) {
      throw new IOException("the last line is not whole");
    }
    return records;
  }

  static List<Object> csv(Reader source, char delimiter, List<Object> records) throws IOException {
    LastCharacter text = new LastCharacter(source);
    boolean isLastRowFull = false;
    try {
      Iterator<CsvRecord> rows =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .ofCsvRecord(text)
              .iterator();
      List<String> header = null;
      while (rows.hasNext()) {
        CsvRecord row = rows.next();
        if (row.getFields().stream().allMatch(String::isBlank)) {
          continue;
        }
        if (header == null) {
          header = header(row.getFields());
        } else {
          records.add(csvRow(header, row));
          isLastRowFull = row.getFieldCount() >= header.size();
        }
      }
      if (header == null || (!isLastRowFull && !text.endsLine())) {
        throw new IOException("it ends within its header or a row");
      }
      return records;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      // The library wraps whatever its input throws, a limit's refusal too.
      throw e.getCause() instanceof ConnectException limit
          ? limit
          : new ConnectException("Cannot read the CSV", e);
    }
  }

  private static Object jsonLine(String line, long number, JsonReader json) throws IOException {
    try {
      return requireNonNullElse(
          json.read(line.getBytes(UTF_8)), new Malformed("line " + number + " is null", line));
    } catch (JsonParseException e) {
      return new Malformed("line " + number + " is not JSON", line);
    }
  }

  private static List<String> header(List<String> cells) {
    if (cells.size() == 1 && cells.get(0).matches("(?s).*[,;\t|].*")) {
      throw new ConnectException(
          "The CSV header " + Values.describe(cells.get(0)) + " is one column; set the delimiter");
    }
    Set<String> names = new LinkedHashSet<>();
    for (String cell : cells) {
      String name = cell.isBlank() ? "column_" + (names.size() + 1) : cell;
      int repeat = 1;
      while (!names.add(repeat == 1 ? name : name + "_" + repeat)) {
        repeat++;
      }
    }
    return List.copyOf(names);
  }

  private static Object csvRow(List<String> header, CsvRecord row) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (int i = 0; i < row.getFieldCount(); i++) {
      if (i < header.size()) {
        fields.put(header.get(i), row.getField(i));
      } else if (!row.getField(i).isBlank()) {
        return new Malformed(
            "line "
                + row.getStartingLineNumber()
                + " has more cells than the header's "
                + header.size(),
            JsonWriter.text(row.getFields()));
      }
    }
    return fields;
  }

  private static final class LastCharacter extends FilterReader {
    private char last;

    LastCharacter(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      last = count > 0 ? buffer[offset + count - 1] : last;
      return count;
    }

    boolean endsLine() {
      return last == '\n' || last == '\r';
    }
  }
}
