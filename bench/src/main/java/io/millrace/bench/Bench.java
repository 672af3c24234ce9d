package io.millrace.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs workloads, and prints Markdown tables. */
@Command(name = "bench/run", mixinStandardHelpOptions = true)
public final class Bench implements Callable<Integer> {
  private static final int MILLIONS = 2_000_000;

  // A ceiling is timed at the first workload that has it, which is the one that comes closest.
  private static final List<Entry> ALL =
      List.of(
          new Entry("table-read", true, MILLIONS, topics -> new TableRead(topics, false)),
          new Entry("table-compare", false, MILLIONS / 2, topics -> new TableRead(topics, true)),
          new Entry("cdc-load", true, 0, topics -> new CdcRead(topics, false)),
          new Entry("cdc-changes", true, MILLIONS / 2, topics -> new CdcRead(topics, true)),
          new Entry("cdc-mysql", false, MILLIONS / 5, BinlogRead::new),
          new Entry("mongodb-read", false, MILLIONS / 2, topics -> new MongoRead(topics, false)),
          new Entry("mongodb-changes", false, MILLIONS / 10, topics -> new MongoRead(topics, true)),
          new Entry(
              "csv-read", true, MILLIONS, topics -> new FileRead(topics, Format.CSV, Place.DISK)),
          new Entry(
              "jsonl-read-s3",
              false,
              MILLIONS / 2,
              topics -> new FileRead(topics, Format.JSONL, Place.S3)),
          new Entry(
              "fixed-read",
              false,
              MILLIONS / 4,
              topics -> new FileRead(topics, Format.FIXED, Place.DISK)),
          new Entry(
              "xml-read",
              false,
              MILLIONS / 4,
              topics -> new FileRead(topics, Format.XML, Place.DISK)),
          new Entry(
              "xlsx-read",
              false,
              MILLIONS / 10,
              topics -> new FileRead(topics, Format.XLSX, Place.DISK)),
          new Entry("api-large-pages", true, MILLIONS, ApiRead::largePages),
          new Entry("api-slow-pages", true, 0, ApiRead::slowPages),
          new Entry("webhooks", true, MILLIONS / 5, Webhooks::new),
          new Entry(
              "csv-write", true, MILLIONS, topics -> new FileWrite(topics, Format.CSV, Place.DISK)),
          new Entry(
              "jsonl-write", true, 0, topics -> new FileWrite(topics, Format.JSONL, Place.DISK)),
          new Entry(
              "jsonl-write-s3",
              false,
              MILLIONS,
              topics -> new FileWrite(topics, Format.JSONL, Place.S3)),
          new Entry(
              "fixed-write",
              false,
              MILLIONS / 4,
              topics -> new FileWrite(topics, Format.FIXED, Place.DISK)),
          new Entry(
              "xlsx-write",
              false,
              MILLIONS / 10,
              topics -> new FileWrite(topics, Format.XLSX, Place.DISK)),
          new Entry("api-write-single", true, 0, ApiWrite::single),
          new Entry("api-write-batches", true, MILLIONS / 2, ApiWrite::batches),
          new Entry("upsert-new-keys", true, MILLIONS, topics -> new PostgresUpsert(topics, false)),
          new Entry("upsert-existing-keys", true, 0, topics -> new PostgresUpsert(topics, true)),
          new Entry("upsert-sqlite", true, MILLIONS / 2, SqlUpsert::sqlite),
          new Entry("upsert-mysql", true, MILLIONS / 5, SqlUpsert::mySql),
          new Entry("upsert-mongodb", true, MILLIONS / 20, MongoUpsert::new));

  @Parameters(paramLabel = "WORKLOAD", description = "By default all.")
  private List<String> chosen = new ArrayList<>();

  @Option(
      names = "--table",
      split = ",",
      defaultValue = "rivals",
      description = "Which to print, of ${COMPLETION-CANDIDATES}; by default the first.")
  private List<Table> tables = new ArrayList<>();

  @Option(
      names = "--peers",
      paramLabel = "DIR",
      description = "Holds a plugin folder for each peer, such as castorm, confluent or spooldir.")
  private List<Path> peers = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "PATTERN",
      description = "Runs the contenders or shapes whose label matches.")
  private Pattern only = Pattern.compile(".*");

  @Option(
      names = "--worker-option",
      description = "An option for the workers' JVM, such as a profiler.")
  private List<String> workerOptions = new ArrayList<>();

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "How long each rival runs before it is timed; by default ${DEFAULT-VALUE}.")
  private int warmUp = 20;

  private enum Table {
    RIVALS,
    SHAPES,
    SCALING
  }

  /**
   * A workload, and the tables that have it.
   *
   * @param most the records of its largest run among the shapes; 0 if it has none
   */
  private record Entry(String name, boolean races, int most, Function<Topics, Workload> opener) {}

  public static void main(String[] arguments) {
    java.util.logging.LogManager.getLogManager().reset();
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<String> names = ALL.stream().map(Entry::name).toList();
    if (!names.containsAll(chosen)) {
      System.err.println("The workloads are " + names);
      return 2;
    }
    Rig rig = new Rig(peers, workerOptions);
    for (Table table : tables) {
      switch (table) {
        case RIVALS -> {
          Race race = new Race(rig, only.asMatchPredicate(), Duration.ofSeconds(warmUp));
          forEach(rig, Entry::races, (entry, workload) -> race.run(entry.name, workload));
        }
        case SHAPES -> {
          Growth growth = new Growth(rig, only.asMatchPredicate());
          forEach(
              rig,
              entry -> entry.most > 0,
              (entry, workload) -> growth.run(entry.name, workload, entry.most));
        }
        case SCALING -> rig.use(ApiWrite::single, workload -> Scaling.run(rig, workload));
      }
      System.out.println();
    }
    return 0;
  }

  private void forEach(Rig rig, Predicate<Entry> isInTable, BiConsumer<Entry, Workload> action) {
    for (Entry entry : ALL) {
      if (isInTable.test(entry) && (chosen.isEmpty() || chosen.contains(entry.name))) {
        rig.use(entry.opener, workload -> action.accept(entry, workload));
      }
    }
  }
}
