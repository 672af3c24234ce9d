package io.millrace.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL server on loopback, with its data in a temporary folder. */
public final class Postgres implements Servers.Server {
  public static final String USER = "millrace";
  public static final String PASSWORD = "pg-s3cret/+word";

  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
  private static @Nullable Postgres shared;

  private final Path programs;
  private final Path folder;
  private final int port = Servers.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private final String options;

  /** Starts a server; {@code options} are those of the {@code postgres} command. */
  public Postgres(String options) {
    this.options = options;
    programs = findPrograms();
    try {
      folder = Files.createTempDirectory("millrace-postgres");
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
      Files.writeString(folder.resolve("password"), PASSWORD);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        USER,
        "--pwfile=password",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    start();
  }

  /** The server that the tests of one JVM share. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = Servers.untilExit(new Postgres("-c fsync=off"));
    }
    return shared;
  }

  public Database newDatabase() {
    String name = "test_" + databases.incrementAndGet();
    database("postgres").execute("CREATE DATABASE " + name);
    return database(name);
  }

  /** Makes a tablespace in a new folder, whose parents the server must be able to enter. */
  public void createTablespace(String name, Path location) throws IOException {
    Files.createDirectory(location);
    Files.setOwner(location, Files.getOwner(folder.resolve("data")));
    database("postgres").execute("CREATE TABLESPACE " + name + " LOCATION '" + location + "'");
  }

  public void start() {
    run(
        "pg_ctl",
        "start",
        "-w",
        "-D",
        "data",
        "-l",
        "server.log",
        "-o",
        "-p " + port + " -h " + Servers.LOOPBACK + " -k '' " + options);
  }

  /** Stops the server as a crash would. */
  public void stop() {
    run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
  }

  @Override
  public void close() {
    if (Files.exists(folder.resolve("data/postmaster.pid"))) {
      stop();
    }
    Servers.deleteTree(folder);
  }

  private Database database(String name) {
    return new Database(
        "jdbc:postgresql://" + Servers.LOOPBACK + ":" + port + "/" + name, USER, PASSWORD);
  }

  private void run(String program, String... arguments) {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    Child child =
        Child.start(
            new ProcessBuilder(command).directory(folder.toFile()), folder.resolve("commands.log"));
    if (child.exitCode() != 0) {
      throw new AssertionError(program + " failed:\n" + child.output());
    }
  }

  private static Path findPrograms() {
    Stream<File> onPath =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(File::new);
    Stream<File> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> new File(version, "bin"));
    return Stream.concat(onPath, debian)
        .filter(bin -> new File(bin, "initdb").canExecute())
        .map(File::toPath)
        .findFirst()
        .orElseThrow(
            () -> Servers.unavailable("PostgreSQL is not installed; ./scripts/test gets it"));
  }
}
