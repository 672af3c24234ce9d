package io.millrace.bench.converter;

import io.millrace.common.value.Values;
import io.millrace.converter.FastJsonConverter;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Records a second through each JSON converter, in each direction. */
@State(Scope.Thread)
@Fork(value = 1, jvmArgsAppend = "-Xmx512m")
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class JsonConverterBenchmark {
  private static final String TOPIC = "customers";
  private static final int RECORDS = 1024;

  @Param({"schemaless", "envelope"})
  public String format = "";

  @Param({"kafka", "millrace"})
  public String implementation = "";

  private final Object[] values = new Object[RECORDS];
  private final byte[][] encoded = new byte[RECORDS][];
  private Converter converter = new JsonConverter();
  private @Nullable Schema schema;
  private int next;

  @Setup
  public void prepare() {
    boolean envelope = format.equals("envelope");
    converter = implementation.equals("kafka") ? new JsonConverter() : new FastJsonConverter();
    converter.configure(Map.of("schemas.enable", envelope), false);
    schema = envelope ? Customers.SCHEMA : null;
    Random random = new Random(1);
    for (int i = 0; i < RECORDS; i++) {
      Struct customer = Customers.next(random);
      values[i] = envelope ? customer : Values.fields(customer);
      encoded[i] = converter.fromConnectData(TOPIC, schema, values[i]);
    }
  }

  @Benchmark
  public byte[] write() {
    return converter.fromConnectData(TOPIC, schema, values[next++ & (RECORDS - 1)]);
  }

  @Benchmark
  public SchemaAndValue read() {
    return converter.toConnectData(TOPIC, encoded[next++ & (RECORDS - 1)]);
  }
}
