package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real MySQL or MariaDB server on loopback, with its data in a temporary folder. */
public final class MySql implements Servers.Server {
  private static final String USER = "millrace";
  private static final String PASSWORD = "my-s3cret/+word";
  private static final Map<Flavor, MySql> SHARED = new EnumMap<>(Flavor.class);

  /** Which of the two servers; in lower case, its URL scheme. */
  public enum Flavor {
    MYSQL,
    MARIADB
  }

  private final String scheme;
  private final Installed server;
  private final List<String> options = new ArrayList<>();
  private final int port = Servers.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private Child process;

  public MySql(Flavor flavor, String... extraOptions) {
    scheme = flavor.name().toLowerCase(Locale.ROOT);
    server = new Installed(scheme, flavor == Flavor.MYSQL ? "bin/mysqld" : "usr/sbin/mariadbd");
    options.addAll(
        List.of(
            "--no-defaults",
            "--user=" + System.getProperty("user.name"),
            "--datadir=" + server.folder().resolve("data"),
            "--socket=" + server.folder().resolve("socket"),
            "--bind-address=" + Servers.LOOPBACK,
            "--port=" + port,
            "--character-set-server=utf8mb4",
            "--performance-schema=OFF",
            "--loose-mysqlx=OFF"));
    options.addAll(List.of(extraOptions));
    try (Child setup =
        server.start(flavor == Flavor.MYSQL ? with("--initialize-insecure") : bootstrapMariaDb())) {
      if (setup.exitCode() != 0) {
        throw new AssertionError("Cannot set up " + scheme + ":\n" + setup.output());
      }
    }
    String login = "'" + USER + "'@'" + Servers.LOOPBACK + "'";
    options.add(
        "--init-file="
            + server.write(
                "init.sql",
                "CREATE USER IF NOT EXISTS %1$s IDENTIFIED BY '%2$s';%nGRANT ALL ON *.* TO %1$s WITH GRANT OPTION;%n"
                    .formatted(login, PASSWORD)));
    options.addAll(
        List.of(
            "--skip-name-resolve",
            flavor == Flavor.MYSQL ? "--auto-generate-certs" : "--skip-ssl"));
    process = launch();
  }

  /** The server that the tests of one JVM share. Its defaults are lax, and its zone is not UTC. */
  public static synchronized MySql shared(Flavor flavor) {
    return SHARED.computeIfAbsent(
        flavor,
        unused ->
            Servers.untilExit(
                new MySql(
                    flavor,
                    "--sql-mode=",
                    "--default-time-zone=+09:00",
                    "--max-allowed-packet=4M",
                    "--skip-log-bin",
                    "--innodb-doublewrite=OFF",
                    "--innodb-flush-log-at-trx-commit=2")));
  }

  public Database newDatabase() {
    String name = "test_" + databases.incrementAndGet();
    database("mysql").execute("CREATE DATABASE " + name);
    return database(name);
  }

  public void start() {
    process = launch();
  }

  /** Stops the server as a crash would. */
  public void stop() {
    process.close();
  }

  @Override
  public void close() {
    stop();
    Servers.deleteTree(server.folder());
  }

  private Child launch() {
    return server.start(options, () -> database("mysql").rows("SELECT 1").size() == 1);
  }

  private Database database(String name) {
    return new Database(
        "jdbc:" + scheme + "://" + Servers.LOOPBACK + ":" + port + "/" + name, USER, PASSWORD);
  }

  private ProcessBuilder with(String option) {
    return server.command(Stream.concat(options.stream(), Stream.of(option)).toList());
  }

  // MariaDB's own script for this needs programs of other packages.
  private ProcessBuilder bootstrapMariaDb() {
    options.add("--basedir=" + server.prefix().resolve("usr"));
    try (Stream<Path> files = Files.walk(server.prefix().resolve("usr/share"))) {
      Path tables =
          files
              .filter(file -> file.toString().endsWith("_system_tables.sql"))
              .findFirst()
              .orElseThrow();
      options.add("--lc-messages-dir=" + tables.getParent());
      Files.createDirectory(server.folder().resolve("data"));
      Path script =
          server.write(
              "bootstrap.sql", "CREATE DATABASE mysql;\nUSE mysql;\n" + Files.readString(tables));
      return with("--bootstrap").redirectInput(script.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
