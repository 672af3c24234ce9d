package io.millrace.cli.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Some invented contacts, in the replies that HubSpot would give. */
final class SampleApi {
  private static final int PAGE_SIZE = 3;
  private static final int FIRST_ID = 101;
  private static final List<String> NAMES =
      List.of(
          "Amara Okafor",
          "Bruno Keller",
          "Chen Wei",
          "Dara Nolan",
          "Elif Aydin",
          "Farid Rahimi",
          "Greta Lind",
          "Hugo Marchand");

  private SampleApi() {}

  static Map<String, ?> reply(HttpUrl url, String asked) {
    if (url.encodedPath().contains("/properties/")) {
      return Map.of(
          "results",
          Stream.of("firstname", "lastname", "email").map(name -> Map.of("name", name)).toList());
    }
    if (url.encodedPath().endsWith("/contacts") && url.queryParameter("archived") == null) {
      return page(url.queryParameter("after"));
    }
    // A batch names the contacts that it wants. None has changed or been archived.
    return Map.of(
        "results",
        IntStream.range(0, NAMES.size())
            .filter(index -> asked.contains("{\"id\":\"" + (FIRST_ID + index) + "\"}"))
            .mapToObj(SampleApi::contact)
            .toList());
  }

  private static Map<String, ?> page(@Nullable String after) {
    int from = after == null ? 0 : Integer.parseInt(after) - FIRST_ID;
    int to = Math.min(from + PAGE_SIZE, NAMES.size());
    Map<String, Object> page = new HashMap<>();
    page.put("results", IntStream.range(from, to).mapToObj(SampleApi::contact).toList());
    if (to < NAMES.size()) {
      page.put("paging", Map.of("next", Map.of("after", Integer.toString(FIRST_ID + to))));
    }
    return page;
  }

  private static Map<String, Object> contact(int index) {
    String[] name = NAMES.get(index).split(" ", 2);
    return Map.of(
        "id", Integer.toString(FIRST_ID + index),
        "properties",
            Map.of(
                "firstname",
                name[0],
                "lastname",
                name[1],
                "email",
                " " + name[0] + "." + name[1] + "@Example.com"),
        "updatedAt",
            Instant.parse("2026-12-01T09:30:00Z").plus(Duration.ofHours(29L * index)).toString());
  }
}
