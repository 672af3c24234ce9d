package io.millrace.sink.database;

import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Session;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A session, and all that is known only for as long as it lasts. */
final class Channel implements AutoCloseable {
  private final DatabaseSink sink;
  private final String connector;
  private final Session session;
  private final Tables tables;
  private final Loader loader;
  private @Nullable OffsetTable offsets;

  Channel(DatabaseSink sink, String connector) throws SQLException {
    this.sink = sink;
    this.connector = connector;
    this.session = sink.login().connect(sink.patience().timeout());
    this.tables = new Tables(session);
    this.loader = session.dialect().loader(session);
  }

  Session session() {
    return session;
  }

  Tables tables() {
    return tables;
  }

  Targets targets() {
    return new Targets(tables, session.dialect().names());
  }

  Loader loader() {
    return loader;
  }

  /** Null without {@code exactly.once}. Asked outside a transaction, as it may create the table. */
  @Nullable OffsetTable offsets() throws SQLException {
    if (offsets == null && sink.offsetTable() != null) {
      offsets = OffsetTable.open(session, tables, sink.offsetTable(), connector);
    }
    return offsets;
  }

  @Override
  public void close() {
    session.close();
  }
}
