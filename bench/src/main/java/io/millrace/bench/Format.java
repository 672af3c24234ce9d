package io.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import io.millrace.common.value.Values;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;

/** Makes the files that a source reads, and opens those that a sink wrote, without Millrace. */
enum Format {
  CSV,
  JSONL,
  FIXED,
  XML,
  XLSX;

  /** As the setting {@code format} spells it. */
  String setting() {
    return name().toLowerCase(Locale.ROOT);
  }

  Map<String, String> settings(Load load) {
    if (this != FIXED) {
      return Map.of("format", setting());
    }
    String columns =
        widths(load).entrySet().stream()
            .map(column -> column.getKey() + ":" + column.getValue())
            .collect(joining(","));
    return Map.of("format", setting(), "fixed.columns", columns);
  }

  /** A spreadsheet's cell ends at 32,767 characters. */
  boolean takes(Shape shape) {
    return this != XLSX || shape != Shape.LARGE;
  }

  Arrivals arrivals(Load load) {
    return this == JSONL || this == XLSX ? Arrivals.typed(load) : Arrivals.asText(load);
  }

  void write(Load load, Load.Part part, OutputStream out) throws IOException {
    Shape shape = load.shape();
    Map<String, Integer> widths = widths(load);
    switch (this) {
      case CSV ->
          writeText(
              out,
              String.join(",", widths.keySet()) + "\r\n",
              part,
              number -> load.csv(LongStream.of(number)),
              "");
      case JSONL -> writeText(out, "", part, number -> shape.json(number) + "\n", "");
      case FIXED -> writeText(out, "", part, number -> padded(shape.record(number), widths), "");
      case XML ->
          writeText(
              out, "<people>\n", part, number -> element(shape.record(number)), "</people>\n");
      case XLSX -> writeSheet(out, shape, part);
    }
  }

  void read(Load load, InputStream in, Arrivals arrivals) throws IOException {
    switch (this) {
      case CSV ->
          CsvReader.builder().detectBomHeader(true).ofNamedCsvRecord(in).stream()
              .map(NamedCsvRecord::getFieldsAsMap)
              .forEach(arrivals::add);
      case JSONL -> new String(in.readAllBytes(), UTF_8).lines().forEach(arrivals::addJson);
      case FIXED -> {
        Map<String, Integer> widths = widths(load);
        new String(in.readAllBytes(), UTF_8)
            .lines()
            .forEach(line -> arrivals.add(cut(line, widths)));
      }
      case XML -> throw new UnsupportedOperationException("The file sink writes no XML");
      case XLSX -> readSheet(in, arrivals);
    }
  }

  private static void writeText(
      OutputStream out, String head, Load.Part part, LongFunction<String> line, String foot)
      throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    text.write(head);
    for (long number = part.first(); number <= part.last(); number++) {
      text.write(line.apply(number));
    }
    text.write(foot);
    text.flush();
  }

  // Some fields cycle, so the last record's need not be the longest.
  private static Map<String, Integer> widths(Load load) {
    Map<String, Integer> widths = new LinkedHashMap<>();
    load.shape()
        .record(load.records())
        .forEach((name, value) -> widths.put(name, Values.text(value).length() + 4));
    return widths;
  }

  private static String padded(Map<String, Object> record, Map<String, Integer> widths) {
    StringBuilder line = new StringBuilder();
    widths.forEach(
        (name, width) -> {
          String text = Values.text(requireNonNull(record.get(name)));
          line.append(text).append(" ".repeat(width - text.codePointCount(0, text.length())));
        });
    return line.append('\n').toString();
  }

  private static Map<String, String> cut(String line, Map<String, Integer> widths) {
    Map<String, String> record = new HashMap<>();
    int start = 0;
    for (Map.Entry<String, Integer> column : widths.entrySet()) {
      int end = line.offsetByCodePoints(start, column.getValue());
      record.put(column.getKey(), line.substring(start, end).strip());
      start = end;
    }
    return record;
  }

  // No shape has a character that XML would escape.
  private static String element(Map<String, Object> record) {
    return record.entrySet().stream()
        .map(
            field ->
                "<"
                    + field.getKey()
                    + ">"
                    + Values.text(field.getValue())
                    + "</"
                    + field.getKey()
                    + ">")
        .collect(joining("", "<person>", "</person>\n"));
  }

  private static void writeSheet(OutputStream out, Shape shape, Load.Part part) throws IOException {
    Workbook workbook = new Workbook(out, "Millrace", "1.0");
    Worksheet sheet = workbook.newWorksheet("People");
    writeRow(sheet, 0, shape.record(1).keySet());
    for (long number = part.first(); number <= part.last(); number++) {
      writeRow(sheet, (int) (number - part.first() + 1), shape.record(number).values());
    }
    workbook.finish();
  }

  private static void writeRow(Worksheet sheet, int row, Collection<?> cells) throws IOException {
    int column = 0;
    for (Object cell : cells) {
      if (cell instanceof Number number) {
        sheet.value(row, column++, number);
      } else if (cell instanceof Boolean flag) {
        sheet.value(row, column++, flag);
      } else {
        sheet.value(row, column++, Values.text(cell));
      }
    }
    if (row % 1000 == 0) {
      sheet.flush();
    }
  }

  private static void readSheet(InputStream in, Arrivals arrivals) throws IOException {
    try (ReadableWorkbook workbook = new ReadableWorkbook(in);
        Stream<Row> sheet = workbook.getFirstSheet().openStream()) {
      Iterator<Row> rows = sheet.iterator();
      Row header = rows.next();
      rows.forEachRemaining(
          row -> {
            Map<String, Object> record = new HashMap<>();
            row.forEach(
                cell ->
                    record.put(
                        header.getCellText(cell.getColumnIndex()),
                        cell.getValue() instanceof BigDecimal number
                            ? Arrivals.parse(number.toPlainString())
                            : cell.getValue()));
            arrivals.add(record);
          });
    }
  }
}
