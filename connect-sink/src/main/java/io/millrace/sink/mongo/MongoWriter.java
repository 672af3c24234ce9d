package io.millrace.sink.mongo;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.bulk.BulkWriteError;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.WriteModel;
import io.millrace.common.mongo.MongoFaults;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskId;
import io.millrace.sink.change.Changes;
import io.millrace.sink.task.BatchRefused;
import io.millrace.sink.task.Outcome;
import io.millrace.sink.task.Writer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.bson.BsonDocument;
import org.bson.BsonMaximumSizeExceededException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes each collection's part of a batch in order, and goes on behind a document that is refused.
 */
final class MongoWriter implements Writer {
  private static final Logger LOG = LoggerFactory.getLogger(MongoWriter.class);
  private static final Limits LIMITS = new Limits(5_000, 16 << 20, 1);
  // After a refusal the rest is sent again, which should not be all of a batch each time.
  private static final int AFTER_A_REFUSAL = 64;

  private final MongoSink sink;
  private final TaskId task;
  private final Stragglers stragglers;
  private final Set<String> inspected = new HashSet<>();
  private final AtomicReference<@Nullable MongoClient> client = new AtomicReference<>();
  private final AtomicBoolean cancelled = new AtomicBoolean();

  MongoWriter(MongoSink sink, TaskId task) {
    this.sink = sink;
    this.task = task;
    stragglers = new Stragglers(task);
  }

  @Override
  public Limits limits() {
    return LIMITS;
  }

  @Override
  public Optional<Duration> timeout() {
    return Optional.of(sink.patience().timeout());
  }

  @Override
  public List<Outcome> write(List<SinkRecord> batch) throws InterruptedException {
    Changes changes = new Changes(batch, topic -> sink.rules().of(topic).deletes());
    Map<String, Deque<Operation>> pending = new LinkedHashMap<>();
    changes.forEach(
        (change, position) -> {
          CollectionRules rules = sink.rules().of(change.record().topic());
          Operation operation = new Operation(position, Operations.of(change, rules));
          pending
              .computeIfAbsent(
                  rules.collectionFor(change.record().topic()), name -> new ArrayDeque<>())
              .add(operation);
        });
    pending.replaceAll((name, operations) -> Operation.inFewCommands(operations));
    try {
      MongoClient open = connect();
      stragglers.await(open, batch);
      pending.forEach(
          (name, operations) -> {
            MongoCollection<BsonDocument> collection =
                sink.login().database(open).getCollection(name, BsonDocument.class);
            inspect(
                collection, sink.rules().of(batch.get(operations.getFirst().position()).topic()));
            send(collection, operations, changes);
          });
    } catch (BsonMaximumSizeExceededException e) {
      throw new BatchRefused("it is too large for MongoDB", e);
    } catch (MongoException | IllegalStateException | Outage e) {
      // A client that was closed under the write throws IllegalStateException.
      if (!cancelled.getAndSet(false) && !(e instanceof Outage) && !MongoFaults.isOutage(e)) {
        throw new ConnectException("Cannot write to MongoDB", e);
      }
      stragglers.noteOutage();
      Outcome retry = new Outcome.Retry(new Outage("Cannot write to MongoDB", e));
      pending
          .values()
          .forEach(
              operations ->
                  operations.forEach(operation -> changes.settle(operation.position(), retry)));
    }
    return changes.outcomes();
  }

  @Override
  public void forget(Collection<TopicPartition> revoked) {
    stragglers.forget(revoked);
  }

  @Override
  public void cancel() {
    cancelled.set(true);
    MongoClient open = client.getAndSet(null);
    if (open != null) {
      // Closing says goodbye to the server, which may not be answering.
      task.startThread("closer", open::close);
    }
  }

  @Override
  public void close() {
    MongoClient open = client.getAndSet(null);
    if (open != null) {
      open.close();
    }
  }

  /** Takes operations off the queue as MongoDB confirms or refuses them. */
  private void send(
      MongoCollection<BsonDocument> collection, Deque<Operation> operations, Changes changes) {
    long most = operations.size();
    while (!operations.isEmpty()) {
      if (cancelled.get()) {
        throw new Outage("The write was cancelled", null);
      }
      // One kind is one command, so the driver starts none behind a cancellation.
      Class<?> kind = operations.getFirst().model().getClass();
      List<WriteModel<BsonDocument>> models =
          operations.stream()
              .limit(most)
              .map(Operation::model)
              .takeWhile(kind::isInstance)
              .toList();
      try {
        collection.bulkWrite(models, stragglers.marked());
        drop(operations, models.size());
        most = Math.min(2 * most, LIMITS.records());
      } catch (MongoBulkWriteException e) {
        if (e.getWriteConcernError() != null) {
          throw e;
        }
        BulkWriteError error = e.getWriteErrors().get(0);
        drop(operations, error.getIndex());
        if (!MongoFaults.isRefusal(error.getCode())) {
          throw e;
        }
        String details = error.getDetails().isEmpty() ? "" : " " + error.getDetails().toJson();
        changes.settle(
            operations.removeFirst().position(),
            new Outcome.Rejected("MongoDB refused it: " + error.getMessage() + details));
        most = AFTER_A_REFUSAL;
      }
    }
  }

  private static void drop(Deque<Operation> operations, int count) {
    for (int i = 0; i < count; i++) {
      operations.removeFirst();
    }
  }

  /** Without an index on its key, each upsert reads the whole collection. */
  private void inspect(MongoCollection<BsonDocument> collection, CollectionRules rules) {
    String name = collection.getNamespace().getCollectionName();
    if (rules.keyFields().isEmpty() || rules.keyFields().contains("_id") || !inspected.add(name)) {
      return;
    }
    try {
      if (collection.listIndexes(BsonDocument.class).into(new ArrayList<>()).stream()
          .noneMatch(index -> rules.keyFields().contains(index.getDocument("key").getFirstKey()))) {
        LOG.warn(
            "{}: the collection {} has no index on {}, so writing will slow down as it grows",
            task,
            name,
            rules.keyFields());
      }
    } catch (MongoCommandException e) {
      LOG.debug("{}: cannot list the indexes of {}: {}", task, name, e.getErrorCodeName());
    }
  }

  private MongoClient connect() {
    MongoClient open = client.get();
    if (open == null) {
      open = sink.login().connect(sink.patience().timeout());
      client.set(open);
    }
    return open;
  }
}
