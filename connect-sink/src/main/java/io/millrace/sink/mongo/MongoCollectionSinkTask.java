package io.millrace.sink.mongo;

import io.millrace.sink.task.Sink;
import io.millrace.sink.task.WritingTask;
import java.util.Map;

/** The task of {@link MongoCollectionSinkConnector}. */
public final class MongoCollectionSinkTask extends WritingTask {
  @Override
  protected Sink sink(Map<String, String> config) {
    return MongoSink.of(config);
  }
}
