package io.millrace.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.testing.Broker;
import io.millrace.testing.FakeApi;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads an API with offset paging into a topic. */
final class ApiRead implements Workload {
  private static final int PAGE_BYTES = 4 << 20;

  private final Topics topics;
  private final int pageSize;
  private final Duration latency;
  private final int records;
  private final FakeApi api = new FakeApi();
  private final Contender castorm;
  // Made once, so that the API takes little of the CPU that is being measured.
  private final Map<List<?>, String> pages = new ConcurrentHashMap<>();

  private ApiRead(
      Topics topics, int pageSize, Duration latency, int records, int peerRecords, int stated) {
    this.topics = topics;
    this.pageSize = pageSize;
    this.latency = latency;
    this.records = records;
    // It asks for a page again unless Kafka has confirmed it within the interval, so no lingering.
    String lines =
        """
        connector.class=com.github.castorm.kafka.connect.http.HttpSourceConnector
        http.request.params=offset=${offset.key}&limit=%d
        http.offset.initial=key=0
        http.response.list.pointer=/items
        http.response.record.offset.pointer=key=/id
        http.response.list.order.direction=ASC
        http.timer.interval.millis=10
        http.timer.catchup.interval.millis=10
        producer.override.linger.ms=0
        key.converter.schemas.enable=false
        value.converter.schemas.enable=false
        key.converter=%s
        value.converter=%2$s
        """
            .formatted(pageSize, Contender.KAFKAS_JSON);
    castorm =
        Contender.peer(
                "castorm HTTP source",
                new Contender.Peer("castorm", stated),
                peerRecords,
                Direction.SOURCE.clientSettings() + lines)
            .withWorker("offset.flush.interval.ms=1\n");
  }

  static ApiRead largePages(Topics topics) {
    return new ApiRead(topics, 1000, Duration.ZERO, 1_000_000, 200_000, 50_100);
  }

  static ApiRead slowPages(Topics topics) {
    return new ApiRead(topics, 100, Duration.ofMillis(50), 200_000, 5_000, 1_460);
  }

  @Override
  public Direction direction() {
    return Direction.SOURCE;
  }

  @Override
  public String settings() {
    return "connector.class=ApiSourceConnector\npoll.interval.ms=3600000\n";
  }

  @Override
  public int records() {
    return records;
  }

  @Override
  public List<Contender> rivals() {
    return List.of(castorm);
  }

  @Override
  public Run prepare(Contender contender, Load load, String topic) {
    Map<String, Load.Part> parts =
        load.parts().stream().collect(Collectors.toMap(part -> "/" + part.name(), part -> part));
    int limit = Math.min(pageSize, PAGE_BYTES / load.shape().json(1).length());
    api.answer(
        request -> {
          Thread.sleep(latency.toMillis());
          Load.Part part = requireNonNull(parts.get(request.uri().getPath()));
          long first = part.first() + request.number("offset", 0);
          return FakeApi.Response.json(
              page(load.shape(), first, Math.min(part.last(), first + limit - 1)));
        });
    Run run = topics.into(topic, Arrivals.typed(load));
    if (contender.peer().isPresent()) {
      return ofCastorm(run, load, topic);
    }
    String endpoint =
        "%s: {read: {path: /%1$s, query: {offset: '{{ $page }}', limit: %d}, records: '.items[]', id: .id, paging: {type: offset}}}";
    String endpoints =
        load.parts().stream()
            .map(part -> endpoint.formatted(part.name(), limit))
            .collect(joining(", "));
    return run.with(
        Map.of(
            "topic",
            topic,
            "endpoints",
            load.names(),
            "adapter.manifest",
            "{id: bench, base_url: '" + api.url() + "', endpoints: {" + endpoints + "}}"));
  }

  @Override
  public void close() {
    api.close();
  }

  private String page(Shape shape, long first, long last) {
    return pages.computeIfAbsent(
        List.of(shape, first, last),
        any ->
            LongStream.rangeClosed(first, last)
                .mapToObj(shape::json)
                .collect(joining(",", "{\"items\":[", "]}")));
  }

  /** It repeats pages, so its progress is the number of the topic's last record. */
  private Run ofCastorm(Run run, Load load, String topic) {
    Broker broker = topics.broker();
    TopicPartition partition = new TopicPartition(topic, 0);
    KafkaConsumer<String, String> tail =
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
    tail.assign(List.of(partition));
    return run.with(
            Map.of("kafka.topic", topic, "http.request.url", api.url() + "/" + load.names()))
        .followedBy(
            () -> {
              long end = broker.end(topic);
              if (end == 0) {
                return 0;
              }
              tail.seek(partition, end - 1);
              String last = tail.poll(Duration.ofSeconds(30)).iterator().next().value();
              return (Long) requireNonNull(unwrap(last).get(Shape.NUMBER));
            })
        .checkedBy(
            () -> {
              Arrivals arrivals = Arrivals.typed(load);
              broker.read(topic, record -> arrivals.add(unwrap(record.value())));
              arrivals.expectAll();
            })
        .thenClean(tail::close);
  }

  // castorm wraps each record, as text, in an object of its own.
  private static Map<?, ?> unwrap(String json) {
    return (Map<?, ?>)
        Arrivals.parse(String.valueOf(((Map<?, ?>) Arrivals.parse(json)).get("value")));
  }
}
