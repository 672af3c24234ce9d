package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.http.Rate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Everything that Millrace knows about one API. */
public record Manifest(
    String id,
    Map<String, Param> params,
    List<Auth> auth,
    Optional<Rate> rate,
    Map<String, String> defaults,
    Map<String, Read> reads) {
  private static final int FORMAT = 1;

  static Manifest parse(Node root) {
    root.checkVersion(FORMAT);
    root.allow(
        "version",
        "id",
        "name",
        "description",
        "base_url",
        "params",
        "auth",
        "headers",
        "rate_limit",
        "responses",
        "defaults",
        "metadata",
        "endpoints");
    Map<String, Read> reads =
        each(
            root.get("endpoints"),
            endpoint -> Read.parse(endpoint.allow("description", "read").get("read"), root));
    if (reads.isEmpty()) {
      throw root.get("endpoints").error("needs at least one endpoint");
    }
    return new Manifest(
        root.get("id").text(),
        each(root.get("params"), Param::parse),
        root.get("auth").items().stream().map(Auth::parse).toList(),
        root.get("rate_limit").optional(rate -> rate.as(Rate::parse)),
        each(root.get("defaults"), Node::text),
        reads);
  }

  private static <T> Map<String, T> each(Node object, Function<Node, T> parser) {
    Map<String, T> parsed = new LinkedHashMap<>();
    object.fields().forEach((name, field) -> parsed.put(name, parser.apply(field)));
    return Collections.unmodifiableMap(parsed);
  }

  /** Something that the user fills in as {@code param.<name>}. */
  public record Param(
      boolean required, boolean secret, Optional<String> ifAbsent, String description) {
    private static Param parse(Node node) {
      node.allow("required", "secret", "default", "description");
      return new Param(
          node.get("required").flag(false),
          node.get("secret").flag(false),
          node.get("default").optional(Node::text),
          node.get("description").optional(Node::text).orElse(""));
    }
  }
}
