package io.millrace.common.signal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** What a source says of one thing that it has published. All but the source may be missing. */
public record Signal(
    String source,
    @Nullable String externalId,
    @Nullable String url,
    @Nullable String title,
    @Nullable String published,
    @Nullable String text) {
  public static final String SOURCE = "source";
  public static final String DEDUP_KEY = "dedup_key";
  public static final String EXTERNAL_ID = "external_id";
  public static final String URL = "canonical_url";
  public static final String TITLE = "title";
  public static final String PUBLISHED = "published_date";
  public static final String TEXT = "signal_text";
  private static final String RAW = "raw_payload";
  public static final String MATCHED = "matched_keywords";

  private static final double MOST_SECONDS = 6e10;
  private static final Pattern TRACKING =
      Pattern.compile("(?i)(utm_\\w+|fbclid|gclid|msclkid|mc_[ce]id)(=.*)?");

  /** Takes each field by its name. A blank one is missing. */
  public static Signal of(String source, Map<?, ?> fields) {
    Function<String, Optional<Object>> field =
        name ->
            Optional.<Object>ofNullable(fields.get(name)).filter(value -> !Texts.isBlank(value));
    Function<String, Optional<String>> text =
        name -> field.apply(name).map(Values::text).map(Texts::trim);
    return new Signal(
        source,
        text.apply(EXTERNAL_ID).orElse(null),
        text.apply(URL).orElse(null),
        text.apply(TITLE).map(Keywords::oneLine).orElse(null),
        field.apply(PUBLISHED).map(Signal::isoText).orElse(null),
        text.apply(TEXT).orElse(null));
  }

  /** The same for every copy of a signal. Throws if nothing tells this one from others. */
  public String dedupKey() {
    if (externalId != null) {
      return source + ":" + externalId;
    }
    if (url != null) {
      return "url:" + normalised(url);
    }
    if (text != null) {
      return "text:" + ByteString.encodeUtf8(Keywords.fold(text)).sha256().hex();
    }
    if (title != null) {
      String day = published == null ? "" : published.split("T", 2)[0];
      return "title:" + day + ":" + Keywords.fold(title);
    }
    throw new IllegalArgumentException("it has no id, URL, text or title to make a key of");
  }

  /** The record's value. Where no keywords were looked for, it is not known which match. */
  public Map<String, @Nullable Object> value(Object raw, Keywords keywords) {
    Map<String, @Nullable Object> value = new LinkedHashMap<>();
    value.put(DEDUP_KEY, dedupKey());
    value.put(SOURCE, source);
    value.put(EXTERNAL_ID, externalId);
    value.put(URL, url);
    value.put(TITLE, title);
    value.put(PUBLISHED, published);
    value.put(TEXT, text);
    value.put(MATCHED, keywords.size() == 0 ? null : keywords.in(title, text));
    value.put(RAW, raw);
    return value;
  }

  /** A date stays a date; a time, or a number of seconds since 1970, becomes a time in UTC. */
  private static String isoText(Object published) {
    if (published instanceof Number seconds) {
      if (Math.abs(seconds.doubleValue()) > MOST_SECONDS) {
        throw new IllegalArgumentException(
            Values.describe(seconds)
                + " is too large for seconds since 1970; divide milliseconds by 1000");
      }
      return Instant.ofEpochMilli(Math.round(seconds.doubleValue() * 1000)).toString();
    }
    String text = Texts.trim(Values.text(published));
    OffsetDateTime time = IsoTimes.parse(text, ZoneOffset.UTC);
    return text.equals(time.toLocalDate().toString()) ? text : time.toInstant().toString();
  }

  private static String normalised(String address) {
    HttpUrl url = HttpUrl.parse(address);
    if (url == null) {
      return address;
    }
    String query =
        Stream.of(requireNonNullElse(url.encodedQuery(), "").split("&", -1))
            .filter(pair -> !pair.isEmpty() && !TRACKING.matcher(pair).matches())
            .sorted(Comparator.comparing(pair -> pair.split("=", 2)[0]))
            .collect(joining("&"));
    // Such a fragment is the path of a page, and any other a place on one.
    String fragment = requireNonNullElse(url.encodedFragment(), "");
    return url.host().replaceFirst("^www\\.", "")
        + (url.port() == HttpUrl.defaultPort(url.scheme()) ? "" : ":" + url.port())
        + url.encodedPath().replaceFirst("/$", "")
        + (query.isEmpty() ? "" : "?" + query)
        + (fragment.startsWith("/") || fragment.startsWith("!") ? "#" + fragment : "");
  }
}
