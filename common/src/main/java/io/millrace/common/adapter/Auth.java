package io.millrace.common.adapter;

import io.millrace.common.auth.Credentials;
import io.millrace.common.auth.FixedSchemes;
import io.millrace.common.auth.OAuth;
import io.millrace.common.auth.Scheme;
import io.millrace.common.auth.Session;
import io.millrace.common.auth.SigV4;
import io.millrace.common.config.Node;
import io.millrace.common.config.SettingException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One way in which an API takes credentials: an item of a manifest's {@code auth}. */
public record Auth(Scheme scheme) {
  private static final Pattern KEY = Pattern.compile("[a-z_]{0,20}");
  private static final Set<String> TYPES =
      Set.of("none", "basic", "bearer", "api_key", "oauth2", "session", "aws_sigv4");

  static Auth parse(Node node, Node root) {
    refuseMistypedKeys(node);
    Node type = node.get("type");
    return new Auth(
        switch (type.text().toLowerCase(Locale.ROOT)) {
          case "none" -> keyless(node, FixedSchemes.NONE);
          case "basic" -> keyless(node, FixedSchemes.BASIC);
          case "bearer" -> FixedSchemes.token(node.allow("type", "prefix"));
          case "api_key" -> apiKey(node);
          case "oauth2" -> OAuth.parse(node);
          case "session" -> session(node, root);
          case "aws_sigv4" -> SigV4.parse(node);
          // Not quoted, as it may be a credential in the wrong place.
          default -> throw type.unknown("value", type.text(), TYPES);
        });
  }

  /** The first way whose credentials are set. */
  static Scheme choose(List<Auth> ways, Credentials given) {
    List<Scheme> schemes =
        ways.stream().map(Auth::scheme).filter(scheme -> scheme != FixedSchemes.NONE).toList();
    Optional<Scheme> complete =
        schemes.stream().filter(scheme -> given.lacking(scheme).isEmpty()).findFirst();
    if (complete.isPresent()) {
      return complete.get();
    }
    // The way that the user has begun to fill in is the one to ask about.
    Optional<Scheme> begun =
        schemes.stream()
            .filter(scheme -> scheme.needs(given).stream().anyMatch(given::has))
            .findFirst();
    if (begun.isPresent() || (!schemes.isEmpty() && schemes.size() == ways.size())) {
      throw new SettingException(
          given.lacking(begun.orElse(schemes.get(0))).orElseThrow(), "is required by this API");
    }
    Optional<String> unused = given.anySetting();
    if (unused.isPresent()) {
      throw new SettingException(unused.get(), "is set, but the manifest has no auth that uses it");
    }
    return FixedSchemes.NONE;
  }

  // Without its colon and space, a credential becomes part of a key, and keys are quoted in errors.
  private static void refuseMistypedKeys(Node node) {
    for (String key : node.fields().keySet()) {
      if (!KEY.matcher(key).matches()) {
        Matcher word = Pattern.compile("([A-Za-z_]{1,20})[ :=]").matcher(key);
        throw node.error(
            "a key"
                + (word.lookingAt() ? " that begins with '" + word.group(1) + "'" : "")
                + " is malformed; write name: value, and keep credentials in the auth.* settings");
      }
    }
  }

  private static Scheme keyless(Node node, Scheme scheme) {
    node.allow("type");
    return scheme;
  }

  private static Scheme apiKey(Node node) {
    node.allow("type", "header", "query", "prefix");
    if (!node.get("header").isPresent() && !node.get("query").isPresent()) {
      throw node.error("an api_key goes into either a header or a query parameter; name one");
    }
    return FixedSchemes.token(node);
  }

  private static Scheme session(Node node, Node root) {
    Node login = node.get("login").required();
    login.allow("method", "base_url", "path", "query", "headers", "body", "encoding");
    RequestTemplate request = RequestTemplate.parse(login, root, Session.LOGIN_VARIABLES);
    return new Session(
        node,
        request::uses,
        (variables, baseUrl) -> request.render(request.home(variables, baseUrl), variables));
  }
}
