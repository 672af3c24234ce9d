package io.millrace.cli.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.job.FileCheck;
import io.millrace.cli.job.Job;
import io.millrace.cli.job.JobFile;
import io.millrace.cli.terminal.Cleanup;
import io.millrace.cli.terminal.Failure;
import io.millrace.cli.terminal.Logs;
import io.millrace.cli.terminal.TextTable;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.RunEnd;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.StoredFormat;
import io.millrace.common.value.Values;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "preview",
    description =
        "Shows a source's first records after the mapping. It needs no Kafka, writes nothing and moves no position.",
    footer = {
      "",
      "Examples:",
      "  millrace preview contacts.yaml",
      "  millrace preview contacts.yaml --json --limit 100 | jq .email"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class PreviewCommand implements Callable<Integer> {
  private static final int WIDEST_CELL = 40;
  private static final int MOST_RECORDS = 10_000;

  @Spec private CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "A link, or a source connector's JSON.")
  private Path file;

  @Option(
      names = "--limit",
      paramLabel = "N",
      defaultValue = "10",
      description = "How many records to show of each source (default: 10).")
  private int limit;

  @Option(
      names = "--json",
      description = "Print the records as JSON Lines, and all else to standard error.")
  private boolean json;

  @Mixin private TokenFolder tokens;

  @Override
  public Integer call() throws Exception {
    if (limit < 1 || limit > MOST_RECORDS) {
      throw new ParameterException(
          command.commandLine(), "--limit must be from 1 to " + MOST_RECORDS);
    }
    JobFile read = JobFile.read(file);
    Job job = read.job();
    if (job.sources().isEmpty()) {
      throw new Failure(file + " has no source connector, and a preview reads no topic");
    }
    FileCheck.of(read, false).throwIfWrong();
    PrintWriter notes = json ? command.commandLine().getErr() : command.commandLine().getOut();
    Consumer<String> note = line -> notes.println(TextTable.printable(line));
    Logs.trace(note);
    boolean isClean = true;
    try (Cleanup cleanup = new Cleanup()) {
      Rehearsal rehearsal = new Rehearsal(tokens.path(), cleanup, note);
      for (ConnectorSpec source : job.sources()) {
        if (job.sources().size() > 1) {
          notes.printf("%n== %s%n", source.name());
        }
        Redactor redactor = source.redactor();
        try {
          isClean &=
              show(
                  rehearsal.run(job, source, limit),
                  redactor,
                  line -> note.accept(redactor.redact(line)));
        } catch (ConnectException | Failure e) {
          command
              .commandLine()
              .getErr()
              .println("millrace: " + source.name() + ": " + redactor.describe(e));
          isClean = false;
        }
      }
    }
    return isClean ? 0 : 1;
  }

  private boolean show(Rehearsal.Result result, Redactor redactor, Consumer<String> note) {
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      result
          .records()
          .forEach(
              record ->
                  out.println(
                      redactor.redact(
                          JsonWriter.text(Values.plain(record.valueSchema(), record.value())))));
    } else if (!result.records().isEmpty()) {
      out.printf("%n%s%n%n", TextTable.of(rows(result.records(), redactor), WIDEST_CELL));
    }
    result.rejections().forEach(reason -> note.accept("Rejected: " + reason));
    boolean hasAll = !result.sample().ends().isEmpty() && result.sample().records().size() < limit;
    note.accept(
        result.sample().records().size()
            + " read; "
            + (hasAll ? "the source has no more" : "stopped at the preview's limit"));
    result.sample().ends().stream()
        .filter(end -> end.outcome() != RunEnd.Outcome.FAILED)
        .map(RunEnd::message)
        .filter(message -> !message.isEmpty())
        .forEach(note);
    result
        .sample()
        .positions()
        .forEach((partition, offset) -> note.accept(position(partition, offset)));
    return result.rejections().isEmpty();
  }

  private static String position(Map<String, ?> partition, Map<String, ?> offset) {
    Map<String, ?> own = new TreeMap<>(offset);
    own.keySet().removeIf(key -> key.startsWith(RunEnd.PREFIX) || key.equals(StoredFormat.KEY));
    return "Next position of "
        + new TreeMap<>(partition)
        + ": "
        + (own.isEmpty() ? "the beginning" : JsonWriter.text(own));
  }

  private static List<List<String>> rows(List<SinkRecord> records, Redactor redactor) {
    List<Map<String, String>> shown = new ArrayList<>();
    for (SinkRecord record : records) {
      Map<String, String> cells = new LinkedHashMap<>();
      BiConsumer<Object, @Nullable Object> add =
          (name, value) ->
              cells.put(
                  String.valueOf(name),
                  value == null ? "null" : redactor.redact(Values.text(value)));
      add.accept("(key)", Values.plain(record.keySchema(), record.key()));
      Object value = Values.plain(record.valueSchema(), record.value());
      if (value instanceof Map<?, ?> fields) {
        fields.forEach(add);
      } else {
        add.accept("(value)", value instanceof byte[] raw ? new String(raw, UTF_8) : value);
      }
      shown.add(cells);
    }
    List<String> header =
        shown.stream().flatMap(cells -> cells.keySet().stream()).distinct().toList();
    return Stream.concat(
            Stream.of(header),
            shown.stream()
                .map(cells -> header.stream().map(name -> cells.getOrDefault(name, "")).toList()))
        .toList();
  }
}
