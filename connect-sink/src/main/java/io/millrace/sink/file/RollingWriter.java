package io.millrace.sink.file;

import static java.util.Objects.requireNonNull;

import io.millrace.common.storage.Storage;
import io.millrace.common.task.TaskId;
import io.millrace.common.task.TaskServices;
import io.millrace.sink.task.Outcome;
import io.millrace.sink.task.Partitions;
import io.millrace.sink.task.Rewind;
import io.millrace.sink.task.Writer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Adds records to drafts, and hands those on between batches, when the dead-letter queue has every
 * record that was rejected so far.
 */
final class RollingWriter implements Writer {
  // Each open file holds a buffer, and may hold a descriptor.
  private static final int MOST_OPEN_FILES = 500;

  private final FileSink sink;
  private final Storage storage;
  private final TaskId task;
  private final Journals journals;
  private final Publisher publisher;
  private final Map<TopicPartition, PartitionFiles> partitions = new ConcurrentHashMap<>();
  private final Set<TopicPartition> retaken = new HashSet<>();

  RollingWriter(FileSink sink, Storage storage, TaskServices task) {
    publisher = new Publisher(task);
    this.sink = sink;
    this.storage = storage;
    this.task = task.id();
    journals = new Journals(storage, sink.names().folder(), task.id().connector());
  }

  @Override
  public Limits limits() {
    return new Limits(1000, 8 << 20, 1);
  }

  @Override
  public boolean storesOffsets() {
    return true;
  }

  @Override
  public List<Outcome> write(List<SinkRecord> batch) throws InterruptedException {
    // Only this can meet an outage, so it comes before any record is added.
    List<PartitionFiles> targets = targets(batch);
    int openFiles = partitions.values().stream().mapToInt(PartitionFiles::openFiles).sum();
    List<Outcome> outcomes = new ArrayList<>(batch.size());
    for (int i = 0; i < batch.size(); i++) {
      PartitionFiles target = targets.get(i);
      openFiles -= target.openFiles();
      try {
        outcomes.add(target.add(batch.get(i)));
      } catch (IOException e) {
        throw new ConnectException(
            "Cannot write to the worker's temporary folder (java.io.tmpdir)", e);
      }
      openFiles += target.openFiles();
      if (openFiles >= MOST_OPEN_FILES) {
        PartitionFiles busiest =
            Collections.max(
                partitions.values(), Comparator.comparingInt(PartitionFiles::openFiles));
        openFiles -= busiest.openFiles();
        busiest.finish();
      }
    }
    return outcomes;
  }

  @Override
  public void forget(Collection<TopicPartition> revoked) {
    revoked.forEach(retaken::remove);
    drop(revoked);
  }

  @Override
  public void tend() throws InterruptedException {
    rewindIfShutOut();
    publisher.publish(
        partitions.values().stream().flatMap(files -> files.takeFinished().stream()).toList());
  }

  @Override
  public void cancel() {
    storage.cancel();
  }

  @Override
  public void close() {
    try (storage;
        publisher) {
      partitions.values().forEach(PartitionFiles::close);
    }
  }

  private void drop(Collection<TopicPartition> gone) {
    gone.stream()
        .flatMap(partition -> Stream.ofNullable(partitions.remove(partition)))
        .forEach(PartitionFiles::close);
  }

  /**
   * A former owner's last request can land behind this task's takeover. Kafka knows whose the
   * partition is: reading it again takes it back, or shows that it has moved on.
   */
  private void rewindIfShutOut() {
    Map<TopicPartition, Long> unpublished = new HashMap<>();
    partitions.forEach(
        (partition, files) ->
            files.journal().shutOutAt().ifPresent(offset -> unpublished.put(partition, offset)));
    for (TopicPartition partition : unpublished.keySet()) {
      if (!retaken.add(partition)) {
        throw new ConnectException(
            "Another task has twice taken over "
                + requireNonNull(partitions.get(partition)).journal()
                + ". If two connectors of one name write to this path, rename one; otherwise restart this task");
      }
    }
    if (!unpublished.isEmpty()) {
      drop(unpublished.keySet());
      throw new Rewind(unpublished);
    }
  }

  private List<PartitionFiles> targets(List<SinkRecord> batch) throws InterruptedException {
    List<PartitionFiles> targets = new ArrayList<>(batch.size());
    TopicPartition partition = null;
    PartitionFiles files = null;
    for (SinkRecord record : batch) {
      if (files == null
          || partition == null
          || partition.partition() != record.originalKafkaPartition()
          || !partition.topic().equals(record.originalTopic())) {
        partition = Partitions.of(record);
        if (!partitions.containsKey(partition)) {
          takeOver(batch);
        }
        files = requireNonNull(partitions.get(partition));
        files.noteBatch();
      }
      targets.add(files);
    }
    return targets;
  }

  private void takeOver(List<SinkRecord> batch) throws InterruptedException {
    SideBySide.forEach(
        task,
        batch.stream()
            .map(Partitions::of)
            .distinct()
            .filter(partition -> !partitions.containsKey(partition))
            .toList(),
        partition ->
            partitions.put(
                partition, new PartitionFiles(sink, partition, journals.takeOver(partition))));
  }
}
