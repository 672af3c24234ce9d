package io.millrace.sink.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.ReadPreference;
import com.mongodb.client.MongoClient;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import io.millrace.common.mongo.MongoFaults;
import io.millrace.common.task.TaskId;
import io.millrace.sink.task.Partitions;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.bson.BsonDocument;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * MongoDB finishes a write whose client has gone, and it could land on top of newer ones. So after
 * an outage, and with a new partition, the connector's writes that are running must end first.
 */
final class Stragglers {
  private static final Logger LOG = LoggerFactory.getLogger(Stragglers.class);
  private static final long LOOK_EVERY_MS = 50;
  // In this form it takes no privilege, and shows the user's own operations.
  private static final BsonDocument RUNNING = BsonDocument.parse("{$currentOp: {localOps: true}}");

  private final TaskId task;
  private final String mark;
  private final Set<TopicPartition> clear = new HashSet<>();
  private boolean canLook = true;

  Stragglers(TaskId task) {
    this.task = task;
    mark = "millrace " + task.connector();
  }

  /** What makes a write known as this connector's. */
  BulkWriteOptions marked() {
    return new BulkWriteOptions().comment(mark);
  }

  void await(MongoClient client, List<SinkRecord> batch) throws InterruptedException {
    Set<TopicPartition> partitions = new HashSet<>();
    batch.forEach(record -> partitions.add(Partitions.of(record)));
    if (!clear.containsAll(partitions)) {
      // Those that begin later are the other tasks' own.
      Set<BsonDocument> earlier = running(client);
      while (!earlier.isEmpty()) {
        Thread.sleep(LOOK_EVERY_MS);
        earlier.retainAll(running(client));
      }
      clear.addAll(partitions);
    }
  }

  /** Another task may write these partitions now. */
  void forget(Collection<TopicPartition> revoked) {
    revoked.forEach(clear::remove);
  }

  void noteOutage() {
    clear.clear();
  }

  private Set<BsonDocument> running(MongoClient client) {
    if (!canLook) {
      return Set.of();
    }
    try {
      return client
          .getDatabase("admin")
          .withReadPreference(ReadPreference.primary())
          .aggregate(
              List.of(
                  RUNNING,
                  Aggregates.match(Filters.eq("command.comment", mark)),
                  Aggregates.project(Projections.include("opid"))),
              BsonDocument.class)
          .into(new HashSet<>());
    } catch (MongoCommandException e) {
      if (MongoFaults.isOutage(e)) {
        throw e;
      }
      canLook = false;
      LOG.warn(
          "{}: the server refuses $currentOp ({}), so a write that was broken off may land behind newer ones",
          task,
          e.getErrorCodeName());
      return new HashSet<>();
    }
  }
}
