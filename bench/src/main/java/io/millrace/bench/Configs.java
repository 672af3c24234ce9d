package io.millrace.bench;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Settings that several workloads give their contenders. */
final class Configs {
  static final String STRINGS = "org.apache.kafka.connect.storage.StringConverter";
  static final String KAFKAS_JSON = "org.apache.kafka.connect.json.JsonConverter";

  private Configs() {}

  /** Millrace as a link sets it up, and the same with Kafka's own converter. */
  static Stream<Workload.Contender> millrace(String lines, int records) {
    Function<String, Map<String, String>> with =
        converter ->
            parse(
                lines
                    + "key.converter="
                    + STRINGS
                    + "\nvalue.converter.schemas.enable=false\nvalue.converter="
                    + converter);
    return Stream.of(
        new Workload.Contender(
            "Millrace", "", with.apply("io.millrace.converter.FastJsonConverter"), "", records),
        new Workload.Contender(
            "Millrace, Kafka's converter", "", with.apply(KAFKAS_JSON), "", records));
  }

  /** Reads lines of {@code name=value}. */
  static Map<String, String> parse(String lines) {
    return lines
        .lines()
        .map(line -> line.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }
}
