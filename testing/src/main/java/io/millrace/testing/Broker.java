package io.millrace.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A stock Kafka broker in a JVM of its own. It creates no topic unasked, like most real ones. */
public final class Broker implements Servers.Server {
  private static final int SESSION_MS = 4000;

  private final String controller = Servers.LOOPBACK + ":" + Servers.freePort();
  private final String address = Servers.LOOPBACK + ":" + Servers.freePort();
  private final ProcessBuilder command;
  private final Path log;
  private final Admin admin;
  private Child process;

  public Broker(Path folder, List<String> jvmOptions) {
    String config =
        StockKafka.write(
            folder.resolve("broker.properties"),
            """
        node.id=1
        process.roles=broker,controller
        listeners=PLAINTEXT://%s,CONTROLLER://%s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%s
        log.dirs=%s
        auto.create.topics.enable=false
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        transaction.abort.timed.out.transaction.cleanup.interval.ms=1000
        broker.heartbeat.interval.ms=500
        broker.session.timeout.ms=%d
        group.initial.rebalance.delay.ms=0
        group.min.session.timeout.ms=1000
        log.cleaner.dedupe.buffer.size=4194304
        """
                .formatted(address, controller, controller, folder.resolve("data"), SESSION_MS));
    log = folder.resolve("broker.log");
    Child format =
        Child.start(
            StockKafka.command(
                List.of("-XX:TieredStopAtLevel=1"),
                "kafka.tools.StorageTool",
                "format",
                "--cluster-id=" + Uuid.randomUuid(),
                "--config",
                config),
            log);
    if (format.exitCode() != 0) {
      throw new AssertionError(format.output());
    }
    command = StockKafka.command(jvmOptions, "kafka.Kafka", config);
    process = Child.start(command, log);
    admin = Admin.create(Map.of("bootstrap.servers", address));
    awaitReady();
  }

  public void killAndRestart() throws IOException, InterruptedException {
    process.close();
    fence();
    process = Child.start(command, log);
    awaitReady();
  }

  public String address() {
    return address;
  }

  public Admin admin() {
    return admin;
  }

  public void createTopic(String topic) {
    createTopic(topic, 1);
  }

  public void createTopic(String topic, int partitions) {
    admin
        .createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
  }

  public KafkaProducer<String, String> producer() {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", address, "batch.size", 1 << 19, "linger.ms", 20),
        new StringSerializer(),
        new StringSerializer());
  }

  /** The offset behind the last record, committed or not, of a topic of one partition. */
  public long end(String topic) {
    TopicPartition partition = new TopicPartition(topic, 0);
    return admin()
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .offset();
  }

  /** Hands over each committed record that a topic of one partition holds now. */
  public void read(String topic, Consumer<ConsumerRecord<String, String>> action) {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                address,
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                50),
            new StringDeserializer(),
            new StringDeserializer())) {
      TopicPartition partition = new TopicPartition(topic, 0);
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(action);
      }
    }
  }

  public List<ConsumerRecord<String, String>> records(String topic) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    read(topic, records::add);
    return records;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    process.close();
  }

  /**
   * Runs the controller alone until it has missed the broker. One that starts as the leader and is
   * fenced only then may end a transaction without its markers, which hangs it (KAFKA-20734).
   */
  private void fence() throws IOException, InterruptedException {
    List<String> alone = new ArrayList<>(command.command());
    alone.addAll(
        List.of(
            "--override",
            "process.roles=controller",
            "--override",
            "listeners=CONTROLLER://" + controller));
    Path ownLog = Files.createTempFile(log.getParent(), "controller", ".log");
    try (Child running = Child.start(new ProcessBuilder(alone), ownLog)) {
      running.waitUntil(() -> running.output().contains("Performing controller activation"));
      Thread.sleep(SESSION_MS + 1500);
    }
  }

  private void awaitReady() {
    process.waitUntil(() -> !admin.describeCluster().nodes().get(1, TimeUnit.SECONDS).isEmpty());
  }
}
