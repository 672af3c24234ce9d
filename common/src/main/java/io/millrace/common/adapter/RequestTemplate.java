package io.millrace.common.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.Node;
import io.millrace.common.config.Version;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.TemplateTree;
import io.millrace.common.expression.Variables;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Values;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.FormBody;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** A request with jq in it. Each value is encoded once, for the place where it lands. */
public final class RequestTemplate {
  private static final MediaType JSON = MediaType.get("application/json");
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  private enum Method {
    GET,
    POST,
    PUT,
    PATCH,
    DELETE
  }

  private enum Encoding {
    JSON,
    FORM
  }

  private final Method method;
  private final Template baseUrl;
  private final Template path;
  private final TemplateTree query;
  // Nearest last, as a later header replaces an earlier one.
  private final List<TemplateTree> headers;
  private final TemplateTree body;
  private final Encoding encoding;

  private RequestTemplate(Node node, Node root, Set<String> variables) {
    method = node.get("method").choiceOr(Method.GET);
    baseUrl =
        (node.get("base_url").isPresent() ? node : root)
            .get("base_url")
            .as(text -> Template.compile(text, Set.of("params")));
    path = node.get("path").as(text -> Template.compile(text, variables));
    query = pairs(node.get("query"), name -> true, variables);
    headers =
        Stream.of(root, node)
            .map(level -> pairs(level.get("headers"), HEADER_NAME.asMatchPredicate(), variables))
            .toList();
    body = TemplateTree.compile(node.get("body"), variables);
    encoding = node.get("encoding").choiceOr(Encoding.JSON);
    if (method == Method.GET && node.get("body").isPresent()) {
      throw node.get("body").error("a GET has no body; set method");
    }
  }

  static RequestTemplate parse(Node node, Node root, Set<String> variables) {
    return new RequestTemplate(node, root, variables);
  }

  static String headerName(String name) {
    if (!HEADER_NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("'" + name + "' is not a header's name");
    }
    return name;
  }

  /** Reads an address that requests may start from. */
  static HttpUrl base(String text) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null
        || url.query() != null
        || !url.username().isEmpty()
        || !url.password().isEmpty()) {
      throw new IllegalArgumentException(
          "a base URL begins with https:// or http://, and has no query, user or password");
    }
    return url;
  }

  public boolean uses(String variable) {
    return path.uses(variable)
        || query.uses(variable)
        || body.uses(variable)
        || headers.stream().anyMatch(level -> level.uses(variable));
  }

  public String path(Variables variables) {
    return path.text(null, variables, RequestTemplate::segment);
  }

  boolean isGet() {
    return method == Method.GET;
  }

  boolean pathUses(String variable) {
    return path.uses(variable);
  }

  /** The base URL; {@code override} replaces its origin, and its path only if it has one. */
  HttpUrl home(Variables variables, Optional<HttpUrl> override) {
    HttpUrl own = base(baseUrl.text(null, variables, RequestTemplate::segment));
    return override
        .map(
            url ->
                url.encodedPath().equals("/")
                    ? url.newBuilder().encodedPath(own.encodedPath()).build()
                    : url)
        .orElse(own);
  }

  public Request render(HttpUrl home, Variables variables) {
    String relative = path(variables);
    HttpUrl.Builder url =
        HttpUrl.get(home.toString().replaceFirst("/$", "") + "/" + relative.replaceFirst("^/", ""))
            .newBuilder();
    forEachPair(
        query,
        variables,
        (name, values) -> values.forEach(value -> url.addQueryParameter(name, value)));
    return renderAt(url.build(), variables);
  }

  /** This request's method, headers and body, for an address that the API gave. */
  public Request renderAt(HttpUrl url, Variables variables) {
    Headers.Builder fields =
        new Headers.Builder()
            .set("Accept", "application/json")
            .set("User-Agent", "Millrace/" + Version.CURRENT);
    headers.forEach(
        level ->
            forEachPair(
                level, variables, (name, values) -> fields.set(name, String.join(", ", values))));
    return new Request.Builder()
        .url(url)
        .headers(fields.build())
        .method(method.name(), content(variables, fields.get("Content-Type") != null))
        .build();
  }

  private @Nullable RequestBody content(Variables variables, boolean hasOwnType) {
    if (method == Method.GET) {
      return null;
    }
    Object value = body.render(null, variables);
    if (value == null) {
      return RequestBody.EMPTY;
    }
    if (encoding == Encoding.FORM) {
      FormBody.Builder form = new FormBody.Builder();
      addToForm(form, "", value);
      return form.build();
    }
    return RequestBody.create(JsonWriter.text(value).getBytes(UTF_8), hasOwnType ? null : JSON);
  }

  /** Nests with brackets, as in {@code items[0][price]}. */
  private static void addToForm(FormBody.Builder form, String name, @Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      fields.forEach(
          (key, field) ->
              addToForm(
                  form, name.isEmpty() ? String.valueOf(key) : name + "[" + key + "]", field));
    } else if (value instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        addToForm(form, name + "[" + i + "]", items.get(i));
      }
    } else {
      form.add(name, value == null ? "" : Values.text(value));
    }
  }

  private static TemplateTree pairs(Node node, Predicate<String> isName, Set<String> variables) {
    node.fields()
        .forEach(
            (name, value) -> {
              if (!isName.test(name)) {
                throw value.error("is not a valid name");
              }
            });
    return TemplateTree.compile(node, variables);
  }

  private static void forEachPair(
      TemplateTree pairs, Variables variables, BiConsumer<String, List<String>> action) {
    if (pairs.render(null, variables) instanceof Map<?, ?> rendered) {
      rendered.forEach((name, value) -> action.accept(String.valueOf(name), texts(value)));
    }
  }

  /** A list repeats a parameter, and a null leaves it out. */
  static List<String> texts(@Nullable Object value) {
    Stream<?> values = value instanceof List<?> list ? list.stream() : Stream.ofNullable(value);
    return values.filter(Objects::nonNull).map(Values::text).toList();
  }

  /** Encodes a value so that it is one segment of a path. */
  static String segment(String value) {
    // No encoding keeps these from being read as another path.
    if (value.isEmpty() || value.equals(".") || value.equals("..")) {
      throw new IllegalArgumentException("'" + value + "' cannot stand in a URL's path");
    }
    return URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }
}
