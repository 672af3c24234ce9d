package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.http.Rate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One kind of request, with the rules for its replies and its own rate limit. */
public record Exchange(RequestTemplate request, ResponseRules rules, Optional<Rate> rate) {
  private static final List<String> KEYS =
      List.of(
          "method",
          "base_url",
          "path",
          "query",
          "headers",
          "body",
          "encoding",
          "rate_limit",
          "responses");

  /** {@code others} are the further keys that may stand beside those of the request. */
  static Exchange parse(Node node, Node root, Set<String> variables, String... others) {
    node.allow(Stream.concat(KEYS.stream(), Stream.of(others)).toArray(String[]::new));
    return new Exchange(
        RequestTemplate.parse(node, root, variables),
        ResponseRules.parse(node, root),
        node.get("rate_limit").optional(rate -> rate.as(Rate::parse)));
  }
}
