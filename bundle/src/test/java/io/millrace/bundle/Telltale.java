package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.common.value.JsonWriter;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Servers;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An API, token endpoint, proxy, store and registry that repeats each secret that it is told, in
 * every spelling. The first segment of a path says how it misbehaves.
 */
final class Telltale implements Servers.Server {
  private final FakeApi api = new FakeApi();
  private final FakeApi stranger = new FakeApi();
  private final Set<String> granted = ConcurrentHashMap.newKeySet();
  private final Markers markers;

  Telltale(Markers markers) {
    this.markers = markers;
    api.answer(this::answer);
    stranger.answerInTurn(Response.status(403, "{}"));
  }

  /** Plain, in a URL, in JSON, in hexadecimal, and in Base64 at each alignment. */
  static List<String> spellings(String secret) {
    return List.of(
        secret,
        URLEncoder.encode(secret, UTF_8),
        JsonWriter.text(secret),
        HexFormat.of().formatHex(secret.getBytes(UTF_8)),
        base64(secret),
        base64("a" + secret),
        base64("ab" + secret));
  }

  String url() {
    return api.url();
  }

  /** All that has reached the other origin, to which some replies lead. */
  List<FakeApi.Request> toldToStranger() {
    return stranger.requests();
  }

  @Override
  public void close() {
    api.close();
    stranger.close();
  }

  private Response answer(FakeApi.Request request) {
    List<String> told = told(request);
    String plain = String.join(" ", told);
    String inUrl = URLEncoder.encode(plain, UTF_8);
    // A message shows only the beginning of a body, so each secret comes early in some spelling.
    String echo =
        IntStream.range(0, spellings("").size())
            .boxed()
            .flatMap(way -> told.stream().map(secret -> spellings(secret).get(way)))
            .collect(joining(" "));
    String error =
        JsonWriter.text(Map.of("error", "invalid", "error_code", 40901, "message", echo));
    String path = request.uri().getPath();
    String behaviour = path.split("/", -1)[1];
    Response response =
        switch (path.endsWith("/login") ? "session" : behaviour) {
          case "refused" -> Response.status(401, error);
          case "rejected" -> Response.status(422, error);
          case "down" -> Response.status(503, error);
          case "proxy" -> Response.status(407, error);
          case "page" -> Response.json("<html>" + echo + "</html>");
          case "garbled" -> Response.json("{\"items\": [" + echo);
          case "misshapen" -> json(Map.of("items", plain));
          case "unreadable" -> json(Map.of("items", List.of(Map.of("echo", echo))));
          case "cut" -> Response.half(error, Duration.ZERO);
          case "stalled" -> Response.half(error, Duration.ofMinutes(1));
          case "redirect" -> redirect(api.url() + "/rejected/" + inUrl + "?echo=" + inUrl);
          case "away" -> redirect(stranger.url() + "/away?echo=" + inUrl);
          case "elsewhere" -> redirect(stranger.url() + "/elsewhere");
          case "linked" -> items(1).header("Link", "</rejected/next?echo=" + inUrl + ">; rel=next");
          case "fine" -> items(2).header("ETag", '"' + told.stream().findFirst().orElse("") + '"');
          case "position" -> json(Map.of("items", List.of(), "next", plain));
          case "session" ->
              json(Map.of("token", markers.next()))
                  .header("Set-Cookie", "id=" + URLEncoder.encode(markers.next(), UTF_8));
          case "token" -> tokens();
          case "once" -> granted.add(path) ? tokens() : Response.status(400, error);
          case "bucket" ->
              Response.status(
                  403,
                  "<Error><Code>InvalidToken</Code><Message><![CDATA["
                      + echo
                      + "]]></Message></Error>");
          default -> Response.status(404, error);
        };
    return response.header("WWW-Authenticate", "Bearer error_description=" + inUrl);
  }

  private List<String> told(FakeApi.Request request) {
    Stream<String> logins =
        request.headers().values().stream()
            .filter(value -> value.startsWith("Basic "))
            .map(value -> new String(Base64.getDecoder().decode(value.substring(6)), UTF_8));
    return markers.namedIn(request + logins.collect(joining(" ")));
  }

  private Response tokens() {
    return json(
        Map.of(
            "access_token", markers.next(),
            "refresh_token", markers.next(),
            "id_token", markers.next()));
  }

  private static Response items(int id) {
    return json(Map.of("items", List.of(Map.of("id", id))));
  }

  private static Response redirect(String address) {
    return Response.status(307, "").header("Location", address);
  }

  private static Response json(Object value) {
    return Response.json(JsonWriter.text(value));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
