package io.millrace.sink.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.value.JsonReader;
import io.millrace.testing.InTurn;
import io.millrace.testing.SinkDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.connect.sink.SinkRecord;

/** Drives a sink task with records that are written as JSON. */
public final class FakeWorker extends SinkDriver {

  /** A connection's settings, short waits, and more settings as names and values in turn. */
  public static Map<String, String> config(Map<String, String> connection, String... settings) {
    Map<String, String> config = new HashMap<>(connection);
    config.put("retry.backoff.ms", "20");
    config.putAll(InTurn.map(settings));
    return config;
  }

  /** A record for each JSON value, in which single quotes stand for double ones. */
  public List<SinkRecord> records(String... values) {
    return Stream.of(values).map(value -> record(null, json(value))).toList();
  }

  public static Object json(String singleQuoted) {
    try {
      return JsonReader.DECIMALS.read(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The running task's count of outages that it has met. */
  public long retries() throws JMException {
    ObjectName name = new ObjectName("io.millrace:type=task,connector=\"unnamed\",task=0");
    return ((Number) ManagementFactory.getPlatformMBeanServer().getAttribute(name, "Retries"))
        .longValue();
  }
}
