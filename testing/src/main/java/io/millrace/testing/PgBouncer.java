package io.millrace.testing;

import java.nio.file.Path;
import java.util.List;

/** A pooler in front of a PostgreSQL database, which forgets a session after each transaction. */
public final class PgBouncer implements Servers.Server {
  private final Installed server = new Installed("pgbouncer", "usr/sbin/pgbouncer");
  private final Database pooled;
  private final Child process;

  public PgBouncer(Database database) {
    int port = Servers.freePort();
    pooled = database.atPort(port);
    Path users =
        server.write(
            "users.txt", "\"%s\" \"%s\"%n".formatted(database.user(), database.password()));
    Path config =
        server.write(
            "pgbouncer.ini",
            """
            [databases]
            * = host=%1$s port=%2$d
            [pgbouncer]
            listen_addr = %1$s
            listen_port = %3$d
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = %4$s
            pool_mode = transaction
            server_reset_query_always = 1
            ignore_startup_parameters = extra_float_digits
            """
                .formatted(Servers.LOOPBACK, database.port(), port, users));
    // It refuses to run as root, and reads its files again as the other user.
    boolean root = "root".equals(System.getProperty("user.name"));
    server.folder().toFile().setExecutable(true, false);
    process =
        server.start(
            root ? List.of("-u", "nobody", config.toString()) : List.of(config.toString()),
            () -> pooled.rows("SELECT 1").size() == 1);
  }

  public Database database() {
    return pooled;
  }

  @Override
  public void close() {
    process.close();
    Servers.deleteTree(server.folder());
  }
}
