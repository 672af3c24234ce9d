package io.millrace.common.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @Test
  void showsAStructAsTheJsonThatPeopleExpect() {
    Schema day = org.apache.kafka.connect.data.Date.SCHEMA;
    Schema schema =
        SchemaBuilder.struct()
            .field("price", Decimal.schema(2))
            .field("days", SchemaBuilder.array(day))
            .field("time", Time.SCHEMA)
            .field("at", Timestamp.SCHEMA)
            .field("tier", SchemaBuilder.string().optional().defaultValue("basic"))
            .build();
    Struct struct =
        new Struct(schema)
            .put("price", new BigDecimal("1250.10"))
            .put("days", List.of(date("2026-02-28T00:00:00Z")))
            .put("time", date("1970-01-01T10:00:00Z"))
            .put("at", date("2026-02-28T10:00:00.123Z"));

    assertThat(Values.text(struct))
        .isEqualTo(
            "{\"price\":1250.10,\"days\":[\"2026-02-28\"],\"time\":\"10:00:00\",\"at\":\"2026-02-28T10:00:00.123Z\",\"tier\":null}");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-01T09:00:00.123456+07:00, 2026-03-01T02:00:00.123456Z",
    "2026-03-01T09:00:00+0700, 2026-03-01T02:00:00Z",
    "2026-03-01 09:00:00.5-03, 2026-03-01T12:00:00.500Z",
    "2026-03-01T09:00, 2026-03-01T08:00:00Z",
    "2026-03-01, 2026-02-28T23:00:00Z"
  })
  void readsIsoTimes(String text, Instant expected) {
    assertThat(IsoTimes.parse(text, ZoneId.of("Europe/Berlin")).toInstant()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026",
        "2026-02-31",
        "01/02/2026",
        "2026-03-01T25:00:00Z",
        "now",
        "2026-03-01T09:00:00Zx",
        "2026-03-01x"
      })
  void refusesOtherTimes(String text) {
    assertThatThrownBy(() -> IsoTimes.parse(text, ZoneOffset.UTC)).hasMessageContaining(text);
  }

  private static Date date(String instant) {
    return Date.from(Instant.parse(instant));
  }
}
