package io.millrace.common.http;

import io.millrace.common.expression.Variables;
import io.millrace.common.format.Layout;
import io.millrace.common.secret.Redactor;
import io.millrace.common.value.JsonReader;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** A whole reply. {@code json} is null where the body is none, and {@code flaw} then says why. */
public record Reply(
    HttpUrl url,
    int status,
    Headers headers,
    okio.ByteString body,
    @Nullable Object json,
    @Nullable String flaw) {
  public static final Set<String> VARIABLES = Set.of("status", "headers", "text");

  private static final int LONGEST_EXCERPT = 500;
  private static final Pattern LINK = Pattern.compile("<([^>]*)>((?:[^<\"]|\"[^\"]*\")*+)");
  private static final Pattern RELATION_NEXT =
      Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"(?:[^\"]*\\s)?next[\\s\"]|next\\b)");

  /** Reads a reply that is one JSON document. */
  public static Reply read(Response response, JsonReader reader) throws IOException {
    return new BodyReader(Layout.JSON_DOCUMENT, reader).read(response);
  }

  /** The same reply, as one that holds no records. */
  Reply emptied() {
    return new Reply(url, status, headers, okio.ByteString.EMPTY, null, null);
  }

  public boolean isEmpty() {
    return body.size() == 0;
  }

  boolean isPage() {
    return BodyReader.isHtml(body);
  }

  /** Adds what a manifest may ask about a reply. */
  public Variables describe(Variables variables) {
    return variables
        .with("status", status)
        .withLazy("headers", this::headerValues)
        .withLazy("text", body::utf8);
  }

  /** The server's clock, in whole seconds. */
  public Optional<Instant> date() {
    return Optional.ofNullable(headers.getInstant("Date"));
  }

  /** The target of the {@code Link} header whose relation is {@code next}. */
  public Optional<String> nextLink() {
    return LINK.matcher(String.join(",", headers.values("Link")))
        .results()
        .filter(link -> RELATION_NEXT.matcher(link.group(2)).find())
        .map(link -> link.group(1))
        .findFirst();
  }

  /** The start of the body on one line. */
  public String excerpt(Redactor redactor) {
    return redactor.excerpt(body.utf8(), LONGEST_EXCERPT);
  }

  private Map<String, String> headerValues() {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.toMultimap().forEach((name, all) -> values.put(name, String.join(", ", all)));
    return values;
  }
}
