package io.millrace.common.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.millrace.common.format.Layout;
import io.millrace.common.format.SpooledRecords;
import io.millrace.common.value.JsonReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import okhttp3.MediaType;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSource;
import okio.ByteString;
import okio.Okio;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Takes in and parses a whole body: a small one in memory, a large one through a file. */
public record BodyReader(Layout layout, JsonReader json) implements ReplyReader {
  private static final int SPOOL_ABOVE = 4 << 20;
  private static final int HEAD_BYTES = 4096;
  private static final ByteString GZIP_MAGIC = ByteString.decodeHex("1f8b");
  private static final Pattern HTML =
      Pattern.compile("(?i)[\\s\\uFEFF]*<(!doctype html|html|head|body)[\\s>]");
  private static final Pattern NO_CSV =
      Pattern.compile("[\\s\\uFEFF]*(\\{|\\[\\s*[{\\]]|<[?\\w][^>\\n]*>\\s*<)");

  @Override
  public Reply read(Response response) throws IOException {
    SpooledRecords.checkSize(response.body().contentLength());
    // An error is told in JSON even where records come as CSV.
    Layout actual =
        response.isSuccessful() || layout.format() == Layout.Format.XML
            ? layout
            : Layout.JSON_DOCUMENT;
    MediaType type = response.body().contentType();
    Charset charset = type == null ? null : type.charset();
    // OkHttp leaves the unpacking to whoever sets Accept-Encoding, as a manifest may.
    boolean isPacked =
        actual.gzip() || "gzip".equalsIgnoreCase(response.header("Content-Encoding"));
    BufferedSource source =
        isPacked ? unpacked(response.body().source()) : response.body().source();
    boolean spools = actual.path().isPresent() && source.request(SPOOL_ABOVE + 1L);
    if (!spools && source.request(SpooledRecords.MAX_BYTES_AT_ONCE + 1L)) {
      throw new ConnectException(
          "The reply is past the size limit of 32 MiB; ask for smaller pages, or select the records by a plain path, which streams them");
    }
    ByteString body = spools ? source.peek().readByteString(HEAD_BYTES) : source.readByteString();
    SpooledRecords spool =
        spools ? new SpooledRecords(source.inputStream(), actual, charset, json) : null;
    // The unpacker takes a broken connection behind its last part for the end.
    response.body().source().readAll(Okio.blackhole());
    Object document = null;
    String flaw = otherFormat(body, actual.format());
    try {
      if (flaw == null) {
        document =
            spool != null
                ? spool.replay(record -> {})
                : actual.parse(
                    new Buffer().write(body).inputStream(), charset, json, new ArrayList<>());
      }
    } catch (StreamConstraintsException e) {
      throw new ConnectException("The reply is past a limit: " + e.getOriginalMessage());
    } catch (CharacterCodingException e) {
      flaw = "bytes that are not " + requireNonNullElse(charset, UTF_8);
    } catch (IOException e) {
      flaw = "cut-off or malformed " + actual.format();
    } finally {
      if (document == null && spool != null) {
        spool.close();
      }
    }
    return new Reply(
        response.request().url(), response.code(), response.headers(), body, document, flaw);
  }

  static boolean isHtml(ByteString body) {
    return HTML.matcher(start(body)).lookingAt();
  }

  private static String start(ByteString body) {
    return body.substring(0, Math.min(body.size(), 100)).utf8();
  }

  // Almost any text passes for a CSV header, an error message too.
  private static @Nullable String otherFormat(ByteString body, Layout.Format expected) {
    if (isHtml(body)) {
      return "an HTML page where " + expected + " was expected";
    }
    return expected == Layout.Format.CSV && NO_CSV.matcher(start(body)).lookingAt()
        ? "JSON or XML where CSV was expected"
        : null;
  }

  // A server may have declared the encoding too, and OkHttp has then unpacked it already.
  private static BufferedSource unpacked(BufferedSource source) throws IOException {
    if (!source.rangeEquals(0, GZIP_MAGIC)) {
      return source;
    }
    return Okio.buffer(
        Okio.source(
            new GZIPInputStream(
                new FilterInputStream(source.inputStream()) {
                  // Java looks for a further part of the archive only if bytes are waiting.
                  @Override
                  public int available() {
                    return 1;
                  }
                },
                1 << 16)));
  }
}
