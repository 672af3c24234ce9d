package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.http.Rate;
import io.millrace.common.http.Reply;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to list one endpoint's records. */
public record Read(
    RequestTemplate request,
    ResponseRules rules,
    Optional<Rate> rate,
    Expression records,
    Optional<Expression> id,
    Paging paging,
    Optional<Cursor> cursor) {
  static final Set<String> REQUEST_VARIABLES = Set.of("params", "fields", "page", "from", "to");
  static final Set<String> RECORD_VARIABLES = Set.of("params", "fields");
  static final Set<String> REPLY_VARIABLES =
      Stream.of(REQUEST_VARIABLES, Reply.VARIABLES, Set.of("last"))
          .flatMap(Set::stream)
          .collect(Collectors.toUnmodifiableSet());

  static Read parse(Node node, Node root) {
    if (!node.isPresent()) {
      throw node.error("is required");
    }
    node.allow(
        "method",
        "base_url",
        "path",
        "query",
        "headers",
        "body",
        "rate_limit",
        "responses",
        "records",
        "id",
        "paging",
        "cursor");
    Read read =
        new Read(
            RequestTemplate.parse(node, root, REQUEST_VARIABLES),
            ResponseRules.parse(node, root),
            node.get("rate_limit").optional(rate -> rate.as(Rate::parse)),
            jq(node.get("records"), REPLY_VARIABLES),
            node.get("id").optional(id -> jq(id, RECORD_VARIABLES)),
            Paging.parse(node.get("paging")),
            node.get("cursor").optional(Cursor::parse));
    if (read.paging.needsPageVariable() && !read.request.uses("page")) {
      throw node.get("paging")
          .error("the request never uses $page, so each page would be the first");
    }
    if (read.cursor.isEmpty() && (read.request.uses("from") || read.request.uses("to"))) {
      throw node.error("$from and $to need a cursor");
    }
    return read;
  }

  static Expression jq(Node node, Set<String> variables) {
    return node.as(source -> Expression.compile(source, variables));
  }
}
