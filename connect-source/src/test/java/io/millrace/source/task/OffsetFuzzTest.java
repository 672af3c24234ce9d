package io.millrace.source.task;

import io.millrace.common.config.DocumentException;
import io.millrace.common.config.Node;
import io.millrace.common.value.Members;
import io.millrace.common.value.Values;
import io.millrace.source.api.ApiSourceConnector;
import io.millrace.source.database.DatabaseSourceConnector;
import io.millrace.source.file.FileSourceConnector;
import io.millrace.source.mongo.MongoCollectionSourceConnector;
import io.millrace.testing.ParserContract;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;

/** A text is the name of a source and an offset, as YAML. The sources connect to nothing. */
class OffsetFuzzTest extends ParserContract {
  private static final String DATABASE =
      "connection.url: 'jdbc:postgresql://127.0.0.1:1/shop', query: select 1";
  private static final String MONGO =
      "connection.url: 'mongodb://127.0.0.1:1/shop', collections: a";
  private static final String API =
      "base.url: 'http://127.0.0.1:1', adapter.manifest: {id: a, base_url: 'https://a.invalid', endpoints: {a: {read:"
          + " {path: /a, records: '.[]', id: .id, query: {from: '{{ $from }}', page: '{{ $page }}'},"
          + " paging: {type: page}%s}}}}";
  private static final Map<String, Source> SOURCES =
      Map.of(
          "times",
          source(new ApiSourceConnector(), API.formatted(", cursor: {field: .at}")),
          "numbers",
          source(new ApiSourceConnector(), API.formatted(", cursor: {field: .n, format: number}")),
          "pages",
          source(new ApiSourceConnector(), API.formatted("").replace("from: '{{ $from }}',", "")),
          "rows",
          source(new DatabaseSourceConnector(), DATABASE + ", cursor.column: at"),
          "table",
          source(new DatabaseSourceConnector(), DATABASE),
          "files",
          source(
              new FileSourceConnector(),
              "path: 's3://files/b', s3.endpoint: 'http://127.0.0.1:1', s3.access.key.id: a, s3.secret.access.key: a-secret"),
          "field",
          source(new MongoCollectionSourceConnector(), MONGO + ", cursor.field: at"),
          "stream",
          source(new MongoCollectionSourceConnector(), MONGO + ", change.stream: true"));

  @Override
  protected List<String> seeds() {
    return List.of(
        "times: {version: 1, start: 30d, watermark: '2026-01-31T08:00:00Z', recent: AAAAAAAAAAA=, windows:"
            + " '[{\"kind\": \"TIES\", \"from\": \"2026-01-31\", \"resume\": {\"page\": 20, \"seen\": 10}}]'}",
        "numbers: {watermark: 10, ceiling: 20.5, run.ahead: '10:00000000000000ff', run.id: aa, run.outcome: complete,"
            + " run.records: 10, run.rejected: 10, run.partitions: 10, run.ended: '2026-01-31T08:00:00Z'}",
        "pages: {page: '{\"page\": 20, \"seen\": 10, \"boundary\": 11}', run.pending: aa}",
        "rows: {cursor: '2026-01-31T08:00:00Z', key: '[10, \"aa\", {\"base64\": \"AQ==\"}]',"
            + " gaps: '10:20:10:10:1800000000', window.top: '[1.50]'}",
        "files: {version: 1, stamp: b5b6dbe5203783bf, records: 10, done: true}",
        "table: {order: id, after: '[10, null]'}",
        "field: {start: '2026-01-31', floor.date: '{\"_id\": {\"$date\": \"2026-01-31T08:00:00Z\"}}',"
            + " floor.number: '{\"_id\": {\"$numberDecimal\": \"1.50\"}}', met: AAAAAAAAAAA=}",
        "stream: {token: '0500000000', loading: true,"
            + " after: '{\"_id\": [{\"$oid\": \"65a000000000000000000000\"}, {\"$binary\": {\"base64\": \"AQ==\", \"subType\": \"00\"}}]}'}");
  }

  @Override
  protected void use(String text) {
    Node.parse(text)
        .fields()
        .forEach(
            (name, offset) -> {
              Source source = SOURCES.getOrDefault(name, SOURCES.get("times"));
              ReadingConnector.check(
                  source,
                  name.equals("files")
                      ? Map.of("file", "s3://files/b/c.csv")
                      : source.partitions().get(0),
                  Members.copy(offset.value()));
            });
  }

  @Override
  protected List<Class<? extends Exception>> refusals() {
    return List.of(DocumentException.class, ConnectException.class);
  }

  private static Source source(ReadingConnector connector, String yaml) {
    Map<String, String> settings = new HashMap<>();
    Node.parse("{name: a, topic: a, " + yaml + "}")
        .fields()
        .forEach((name, value) -> settings.put(name, Values.text(value.value())));
    return connector.source(settings);
  }
}
