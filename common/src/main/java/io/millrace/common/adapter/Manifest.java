package io.millrace.common.adapter;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Node;
import io.millrace.common.config.SecretSettings;
import io.millrace.common.config.Suggestions;
import io.millrace.common.http.Rate;
import io.millrace.common.secret.Redactor;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Everything that Millrace knows about one API.
 *
 * @param secrets those that stand in the manifest itself, such as a fixed header's key
 */
public record Manifest(
    String id,
    Map<String, Param> params,
    List<Auth> auth,
    Optional<Rate> rate,
    Map<String, String> defaults,
    Map<String, Read> reads,
    Map<String, Write.Ways> writes,
    Map<String, Webhook> webhooks,
    List<String> secrets) {
  private static final int FORMAT = 1;

  public static Manifest parse(Node root) {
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
        "webhook",
        "endpoints");
    root.get("endpoints").fields().values().forEach(Manifest::checkEndpoint);
    Map<String, Read> reads =
        parts(
            root,
            (endpoint, all) ->
                endpoint.get("read").optional(read -> Read.ofEndpoint(endpoint, all)));
    if (root.get("endpoints").fields().isEmpty() && !root.get("webhook").isPresent()) {
      throw root.get("endpoints").error("needs at least one endpoint");
    }
    reads.keySet().forEach(endpoint -> checkParents(endpoint, reads, root.get("endpoints")));
    return new Manifest(
        root.get("id").text(),
        each(
            root.get("params"),
            param -> Param.parse(param, root.get("endpoints").fields().keySet())),
        root.get("auth").items().stream().map(way -> Auth.parse(way, root)).toList(),
        root.get("rate_limit").optional(rate -> rate.as(Rate::parse)),
        each(root.get("defaults"), Node::text),
        reads,
        parts(root, Write.Ways::ofEndpoint),
        Webhook.allOf(root),
        secrets(root));
  }

  // A server may quote one word of a header. A short one is more likely a flag than a secret.
  private static List<String> secrets(Node root) {
    return SecretSettings.inManifest(root).stream()
        .flatMap(value -> Stream.concat(Stream.of(value), Stream.of(value.split("[ =;]", -1))))
        .filter(Redactor::isDistinctive)
        .distinct()
        .toList();
  }

  /** A connector's setting as it was typed, or else this manifest's default for it. */
  public String setting(String name, Map<String, String> config) {
    return config.getOrDefault(name, defaults.getOrDefault(name, "")).strip();
  }

  /** Of {@code parts} such as its reads, the one that a setting names, or else the only one. */
  public <T> Optional<T> chosen(Map<String, T> parts, String setting, Map<String, String> config) {
    String name = setting(setting, config);
    return name.isEmpty() && parts.size() == 1
        ? parts.values().stream().findFirst()
        : Optional.ofNullable(parts.get(name));
  }

  private static void checkEndpoint(Node endpoint) {
    endpoint.allow("description", "read", "write", "delete", "webhook");
    if (endpoint.fields().entrySet().stream()
        .noneMatch(part -> part.getValue().isPresent() && !part.getKey().equals("description"))) {
      throw endpoint.error("needs a read or a write, or a webhook");
    }
  }

  /** One part of each endpoint that has it. The parser is given the endpoint and the root. */
  private static <T> Map<String, T> parts(Node root, BiFunction<Node, Node, Optional<T>> parser) {
    Map<String, T> parts = new LinkedHashMap<>();
    root.get("endpoints")
        .fields()
        .forEach(
            (name, endpoint) ->
                parser.apply(endpoint, root).ifPresent(part -> parts.put(name, part)));
    return Collections.unmodifiableMap(parts);
  }

  private static void checkParents(String endpoint, Map<String, Read> reads, Node endpoints) {
    Set<String> line = new HashSet<>();
    for (String child = endpoint; ; ) {
      Optional<Read.Parent> parent = requireNonNull(reads.get(child)).parent();
      if (parent.isEmpty()) {
        return;
      }
      Node place = endpoints.get(child).get("read").get("parent");
      Read read = reads.get(parent.get().endpoint());
      if (read == null) {
        throw place.error(
            "unknown endpoint; " + Suggestions.hint(parent.get().endpoint(), reads.keySet()));
      }
      if (parent.get().changedOnly() && !read.isIncremental()) {
        throw place.error("changed_only needs a parent that has a cursor or changes");
      }
      if (!line.add(child)) {
        throw place.error("the parents go in a circle");
      }
      child = parent.get().endpoint();
    }
  }

  private static <T> Map<String, T> each(Node object, Function<Node, T> parser) {
    Map<String, T> parsed = new LinkedHashMap<>();
    object.fields().forEach((name, field) -> parsed.put(name, parser.apply(field)));
    return Collections.unmodifiableMap(parsed);
  }

  /**
   * Something that the user fills in as {@code param.<name>}. Each item of a list is read on its
   * own.
   *
   * @param endpoints those that it is for; empty for all
   */
  public record Param(
      boolean required,
      boolean secret,
      boolean list,
      Optional<String> ifAbsent,
      String description,
      List<String> endpoints,
      Optional<Pattern> pattern) {
    public boolean isFor(String endpoint) {
      return endpoints.isEmpty() || endpoints.contains(endpoint);
    }

    private static String endpoint(Node name, Set<String> known) {
      if (!known.contains(name.text())) {
        throw name.error("unknown endpoint; " + Suggestions.hint(name.text(), known));
      }
      return name.text();
    }

    private static Param parse(Node node, Set<String> endpoints) {
      node.allow("required", "secret", "list", "default", "description", "endpoints", "pattern");
      if (node.get("secret").flag(false) && node.get("list").flag(false)) {
        throw node.error("a secret cannot be a list, as each item names a position; use accounts");
      }
      return new Param(
          node.get("required").flag(false),
          node.get("secret").flag(false),
          node.get("list").flag(false),
          node.get("default").optional(Node::text),
          node.get("description").optional(Node::text).orElse(""),
          node.get("endpoints").items().stream().map(name -> endpoint(name, endpoints)).toList(),
          node.get("pattern").optional(text -> text.as(Pattern::compile)));
    }
  }
}
