package io.millrace.bench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.testing.Broker;
import io.millrace.testing.FakeApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads an API with offset paging into a topic. */
final class ApiRead implements Workload {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PRODUCER =
      "producer.override.batch.size=524288\nproducer.override.linger.ms=20\n";

  private final Broker broker;
  private final int pageSize;
  private final Duration latency;
  private final int records;
  private final int peerRecords;
  private final FakeApi api = new FakeApi();

  ApiRead(Broker broker, int pageSize, Duration latency, int records, int peerRecords) {

    this.broker = broker;
    this.pageSize = pageSize;
    this.latency = latency;
    this.records = records;
    this.peerRecords = peerRecords;
  }

  @Override
  public List<Contender> contenders() {
    String millrace =
        PRODUCER
            + """
        connector.class=io.millrace.source.api.ApiSourceConnector
        adapter.manifest={id: bench, base_url: '%s', endpoints: {items: {read: {path: /items, query: {offset: '{{ $page }}', limit: %d}, records: '.items[]', id: .id, paging: {type: offset}}}}}
        poll.interval.ms=3600000
        """
                .formatted(api.url(), pageSize);
    String castorm =
        PRODUCER
            + """
        connector.class=com.github.castorm.kafka.connect.http.HttpSourceConnector
        http.request.url=%s/items
        http.request.params=offset=${offset.key}&limit=%d
        http.offset.initial=key=0
        http.response.list.pointer=/items
        http.response.record.offset.pointer=key=/id
        http.response.list.order.direction=ASC
        http.timer.interval.millis=10
        http.timer.catchup.interval.millis=10
        key.converter.schemas.enable=false
        value.converter.schemas.enable=false
        key.converter=%s
        value.converter=%3$s
        """
                .formatted(api.url(), pageSize, Configs.KAFKAS_JSON);
    return Stream.concat(
            Configs.millrace(millrace, records),
            Stream.of(
                new Contender(
                    "castorm HTTP source",
                    "castorm",
                    Configs.parse(castorm),
                    "offset.flush.interval.ms=1",
                    peerRecords)))
        .toList();
  }

  @Override
  public Run prepare(Contender contender, String topic) {
    broker.createTopic(topic);
    api.answer(request -> page(request.number("offset", 0), contender.records()));
    return new TopicRun(topic, contender);
  }

  @Override
  public void close() {
    api.close();
  }

  private FakeApi.Response page(long offset, int total) throws InterruptedException {
    Thread.sleep(latency.toMillis());
    StringBuilder json = new StringBuilder(400 * pageSize).append("{\"items\":[");
    for (long id = offset + 1; id <= Math.min(offset + pageSize, total); id++) {
      Samples.append(json.append(id == offset + 1 ? "" : ","), id, 1);
    }
    return FakeApi.Response.json(json.append("]}").toString());
  }

  // castorm wraps each record, as text, in an object of its own.
  private static JsonNode sample(String value) {
    try {
      JsonNode node = JSON.readTree(value);
      return node.has("value") ? JSON.readTree(node.get("value").asText()) : node;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class TopicRun implements Run {
    private final TopicPartition partition;
    private final Contender contender;
    private final KafkaConsumer<String, String> tail =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                broker.address(),
                "max.partition.fetch.bytes",
                1,
                "fetch.max.wait.ms",
                10),
            new StringDeserializer(),
            new StringDeserializer());

    TopicRun(String topic, Contender contender) {
      this.partition = new TopicPartition(topic, 0);
      this.contender = contender;
      tail.assign(List.of(partition));
    }

    @Override
    public Map<String, String> config() {
      return Map.of(contender.folder().isEmpty() ? "topic" : "kafka.topic", partition.topic());
    }

    /** The id of the topic's last record, so that a repeated page does not count. */
    @Override
    public long progress() {
      long end = requireNonNull(tail.endOffsets(List.of(partition)).get(partition));
      if (end == 0) {
        return 0;
      }
      tail.seek(partition, end - 1);
      return sample(tail.poll(Duration.ofSeconds(30)).iterator().next().value()).get("id").asLong();
    }

    @Override
    public void verify() {
      BitSet arrived = new BitSet();
      broker.read(
          partition.topic(),
          record -> {
            JsonNode sample = sample(record.value());
            int id = sample.get("id").asInt();
            arrived.set(
                id,
                record.value().equals(Samples.json(id, 1))
                    || sample.equals(sample(Samples.json(id, 1))));
          });
      assertThat(arrived.cardinality()).isEqualTo(contender.records());
    }

    @Override
    public void close() {
      tail.close();
      broker.admin().deleteTopics(List.of(partition.topic()));
    }
  }
}
