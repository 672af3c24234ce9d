package io.millrace.bench;

import java.util.List;
import java.util.stream.Stream;

/** The records of every workload: twelve mixed fields in about 380 bytes. */
final class Samples {
  /** Each field's Connect type and column type. */
  static final List<List<String>> FIELDS =
      Stream.of(
              "id int64 bigint",
              "email string text",
              "first_name string text",
              "last_name string text",
              "company string text",
              "city string text",
              "active boolean boolean",
              "orders int32 integer",
              "balance double float8",
              "updated_at string text",
              "note string text",
              "revision int32 integer")
          .map(field -> List.of(field.split(" ", -1)))
          .toList();

  static final String NOTE =
      "Asked for a call about the renewal; prefers e-mail in the morning, and invoices by post to the head office. ";

  private Samples() {}

  static StringBuilder append(StringBuilder json, long id, int revision) {
    return json.append("{\"id\":")
        .append(id)
        .append(",\"email\":\"user")
        .append(id)
        .append("@example.com\",\"first_name\":\"First")
        .append(id % 1000)
        .append("\",\"last_name\":\"Last")
        .append(id)
        .append("\",\"company\":\"Example Trading ")
        .append(id % 97)
        .append("\",\"city\":\"Zürich\",\"active\":")
        .append(id % 2 == 0)
        .append(",\"orders\":")
        .append(id % 50)
        .append(",\"balance\":")
        .append(id % 10_000)
        .append(".25,\"updated_at\":\"2026-12-01T09:30:00.123Z\",\"note\":\"")
        .append(NOTE)
        .append(id)
        .append("\",\"revision\":")
        .append(revision)
        .append('}');
  }

  static String json(long id, int revision) {
    return append(new StringBuilder(), id, revision).toString();
  }

  /** The SQL that holds for a row with the values of {@link #json}. */
  static String isRight(int revision) {
    return """
        email = 'user' || id || '@example.com' AND first_name = 'First' || id %% 1000 AND last_name = 'Last' || id
        AND company = 'Example Trading ' || id %% 97 AND city = 'Zürich' AND active = (id %% 2 = 0) AND orders = id %% 50
        AND balance = id %% 10000 + 0.25 AND updated_at = '2026-12-01T09:30:00.123Z' AND note = '%s' || id AND revision = %d"""
        .formatted(NOTE, revision);
  }
}
