package io.millrace.cli.demo;

import static java.util.Objects.requireNonNullElse;

import io.millrace.cli.cluster.Cluster;
import io.millrace.cli.job.Job;
import io.millrace.cli.job.Link;
import io.millrace.cli.run.OneRun;
import io.millrace.cli.terminal.Cleanup;
import io.millrace.cli.terminal.Progress;
import io.millrace.cli.terminal.TextTable;
import io.millrace.common.config.Node;
import io.millrace.common.config.Resources;
import io.millrace.common.value.Texts;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Loads sample data into a SQLite file, on embedded Kafka and Connect, and shows the rows.")
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class DemoCommand implements Callable<Integer> {
  private static final Path DATA = Cluster.DEFAULT_DATA.resolve("demo");
  private static final Path DATABASE = DATA.resolve("crm.db");

  @Spec private CommandSpec command;

  @Override
  public Integer call() throws Exception {
    PrintWriter out = command.commandLine().getOut();
    SampleStaff staff = new SampleStaff(DATA, DATABASE);
    try (Cleanup cleanup = new Cleanup()) {
      SampleServer api =
          cleanup.start(() -> new SampleServer(SampleApi::reply), SampleServer::stop);
      String link =
          Resources.text(DemoCommand.class, "demo.yaml")
              .replace("SAMPLE_API", api.url())
              .replace("DATABASE", DATABASE.toString());
      out.printf("Running this link against a sample API:%n%n%s%n", link.indent(4));
      SampleServer signals =
          cleanup.start(() -> new SampleServer(new SampleSignals()::reply), SampleServer::stop);
      out.printf("Then the example signals.yaml, against invented replies of its ten APIs.%n%n");
      OneRun once = new OneRun(Cluster.embedded(DATA, cleanup), new Progress(out));
      once.run(
          List.of(
              Link.parse(Node.parse(link)),
              Link.parse(SampleSignals.link(signals.url(), DATABASE))));
      List<Job> nightly = List.of(Link.parse(staff.importLink()));
      out.printf("%nThe example person-import.yaml, on two nights:%n%n");
      staff.dropFirstNight();
      once.run(nightly);
      staff.dropSecondNight();
      once.run(nightly);
      out.printf("%nThe example table-export.yaml, for those who are active:%n%n");
      once.run(List.of(Link.parse(staff.exportLink())));
    }
    show("*", "contacts", "id", out);
    show("score, source, title, matched_keywords", "signals", "score DESC", out);
    show("*", "person", "personnel_no", out);
    Path export = staff.lastExport();
    out.printf("%nThe file %s:%n%n%s", export, Texts.trim(Files.readString(export)).indent(4));
    return 0;
  }

  private static void show(String columns, String table, String order, PrintWriter out)
      throws SQLException {
    out.printf("%nThe table %s in %s:%n%n", table, DATABASE);
    List<List<String>> rows = rows("SELECT " + columns + " FROM " + table + " ORDER BY " + order);
    out.print(TextTable.of(rows, Integer.MAX_VALUE).indent(4));
  }

  private static List<List<String>> rows(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + DATABASE);
        Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(query)) {
      List<String> header = new ArrayList<>();
      for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
        header.add(results.getMetaData().getColumnName(i));
      }
      List<List<String>> rows = new ArrayList<>(List.of(header));
      while (results.next()) {
        List<String> row = new ArrayList<>();
        for (String column : header) {
          row.add(requireNonNullElse(results.getString(column), "NULL"));
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
