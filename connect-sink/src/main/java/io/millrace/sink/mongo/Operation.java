package io.millrace.sink.mongo;

import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.WriteModel;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** What is sent for the record at a position of its batch. */
record Operation(int position, WriteModel<BsonDocument> model) {
  private static final Pattern IGNORABLE = Pattern.compile("[^\\p{L}\\p{N}]|0");

  /**
   * The driver sends a command, and waits for a majority, at each change between upserts and
   * deletes. So a delete goes ahead of the upserts of other keys, where it can break no index.
   */
  static Deque<Operation> inFewCommands(Deque<Operation> operations) {
    if (operations.stream().noneMatch(Operation::isDelete)) {
      return operations;
    }
    Deque<Operation> ordered = new ArrayDeque<>();
    List<Operation> overtaken = new ArrayList<>();
    Set<List<Object>> keys = new HashSet<>();
    Set<String> keyFields = Set.of();
    for (Operation operation : operations) {
      BsonDocument filter = operation.filter();
      List<Object> key = new TreeMap<>(filter).values().stream().map(Operation::likeness).toList();
      if (!filter.keySet().equals(keyFields) || (operation.isDelete() && keys.contains(key))) {
        ordered.addAll(overtaken);
        overtaken.clear();
        keys.clear();
        keyFields = filter.keySet();
      }
      if (operation.isDelete()) {
        ordered.add(operation);
      } else {
        overtaken.add(operation);
        keys.add(key);
      }
    }
    ordered.addAll(overtaken);
    return ordered;
  }

  private boolean isDelete() {
    return model instanceof DeleteOneModel;
  }

  /** Empty for an insert, which no delete therefore overtakes. */
  private BsonDocument filter() {
    Bson filter = new BsonDocument();
    if (model instanceof DeleteOneModel<BsonDocument> delete) {
      filter = delete.getFilter();
    } else if (model instanceof UpdateOneModel<BsonDocument> update) {
      filter = update.getFilter();
    } else if (model instanceof ReplaceOneModel<BsonDocument> replacement) {
      filter = replacement.getFilter();
    }
    return filter.toBsonDocument();
  }

  /** Equal for values that MongoDB may take for one, also under a collection's collation. */
  private static Object likeness(BsonValue value) {
    if (value.isString()) {
      String bare = Normalizer.normalize(value.asString().getValue(), Normalizer.Form.NFKD);
      return IGNORABLE.matcher(bare).replaceAll("").toUpperCase(Locale.ROOT);
    }
    if (value.isNumber()) {
      // Adding zero makes -0.0 equal to 0.0.
      return value.asNumber().doubleValue() + 0.0;
    }
    return value.isDocument() ? BsonDocument.class : value;
  }
}
