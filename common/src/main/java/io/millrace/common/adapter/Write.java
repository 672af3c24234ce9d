package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.http.Reply;
import io.millrace.common.http.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One way to send records, or their deletion, to an endpoint.
 *
 * @param when which records go this way; empty for all
 * @param id what a record names at the API, where that is not its key
 * @param batching empty where each record is a request
 * @param inJava whether a Java adapter's {@code send} makes the requests
 */
public record Write(
    Exchange exchange,
    Optional<Expression> when,
    Optional<Expression> id,
    Optional<Batching> batching,
    Optional<Expression> results,
    boolean repeatable,
    boolean inJava) {
  private static final String[] KEYS = {
    "when", "id", "batch", "batch_bytes", "batch_by", "results", "repeatable", "send"
  };
  private static final int MOST_RECORDS = 100_000;
  private static final long DEFAULT_BYTES = 1 << 20;
  private static final Set<Integer> BAD_CONTENT = Set.of(400, 409, 413, 422);

  /** How many records and bytes a request takes, and what all its records must have in common. */
  public record Batching(int records, long bytes, Optional<Expression> group) {}

  /** An endpoint's writes and deletes. Of each, the first whose {@code when} holds is used. */
  public record Ways(List<Write> writes, List<Write> deletes) {
    static Optional<Ways> ofEndpoint(Node endpoint, Node root) {
      Ways ways =
          new Ways(
              endpoint.get("write").items().stream().map(way -> parse(way, root, false)).toList(),
              endpoint.get("delete").items().stream().map(way -> parse(way, root, true)).toList());
      return ways.all().isEmpty() ? Optional.empty() : Optional.of(ways);
    }

    public List<Write> all() {
      return Stream.concat(writes.stream(), deletes.stream()).toList();
    }
  }

  /** Whether the path holds record data, and so names the object that the request changes. */
  public boolean changesWhatPathNames() {
    return !exchange.request().isGet() && namesRecord(exchange);
  }

  private static boolean namesRecord(Exchange exchange) {
    return Names.RECORD_DATA.stream().anyMatch(exchange.request()::pathUses);
  }

  private static Write parse(Node given, Node root, boolean deletes) {
    boolean inJava = given.get("send").flag(false);
    Node node = inJava ? withJavaDefaults(given) : given;
    Set<String> variables = node.get("batch").isPresent() ? Names.BATCH : Names.SINGLE;
    Exchange exchange = Exchange.parse(node, root, variables, KEYS);
    // A GET that stood there by omission would be answered 200, and nothing be written.
    if (!inJava && !node.get("method").isPresent()) {
      throw node.get("method").error("is required, such as " + (deletes ? "DELETE" : "POST"));
    }
    boolean namesRecord = namesRecord(exchange);
    ResponseRules rules =
        exchange.rules().withDefaults(status -> byDefault(status, deletes, namesRecord));
    return new Write(
        new Exchange(exchange.request(), rules, exchange.rate()),
        Names.optionalJq(node.get("when"), Names.SINGLE),
        Names.optionalJq(node.get("id"), Names.SINGLE),
        batching(node, inJava || Stream.of("records", "keys").anyMatch(exchange.request()::uses)),
        Names.optionalJq(node.get("results"), Names.plus(variables, Reply.VARIABLES)),
        node.get("repeatable").flag(true),
        inJava);
  }

  private static Node withJavaDefaults(Node node) {
    for (String key : List.of("method", "path", "query", "body", "results", "batch_bytes")) {
      if (node.get(key).isPresent()) {
        throw node.get(key).error("does not go with send, which makes its own requests");
      }
    }
    return node.with(List.of("path"), "/");
  }

  private static Optional<Batching> batching(Node node, boolean sendsAll) {
    Node batch = node.get("batch");
    Node bytes = node.get("batch_bytes");
    Node group = node.get("batch_by");
    if (!batch.isPresent()) {
      if (bytes.isPresent() || group.isPresent()) {
        throw (bytes.isPresent() ? bytes : group).error("needs batch");
      }
      return Optional.empty();
    }
    int records = batch.number(1, MOST_RECORDS);
    if (!sendsAll) {
      throw batch.error("the request uses neither $records nor $keys, so it would send no record");
    }
    if (bytes.isPresent() && bytes.number() < 1) {
      throw bytes.error("must be at least 1");
    }
    return Optional.of(
        new Batching(
            records,
            bytes.optional(Node::number).orElse(DEFAULT_BYTES),
            Names.optionalJq(group, Names.SINGLE)));
  }

  // Without record data in the path, a 404 means a wrong address, which is no record's fault.
  private static Verdict byDefault(int status, boolean deletes, boolean namesRecord) {
    if (status == 404 && deletes) {
      return Verdict.of(Verdict.Action.EMPTY, status);
    }
    return BAD_CONTENT.contains(status) || (status == 404 && namesRecord)
        ? Verdict.of(Verdict.Action.REJECT, status)
        : Verdict.byDefault(status);
  }
}
