package io.millrace.bundle;

import static java.util.stream.Collectors.joining;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Request;
import io.millrace.testing.FakeApi.Response;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** Lists generated contacts with the ids 1 to {@code count}, to whoever has the token. */
final class FakeHubSpot implements FakeApi.Handler {
  final Map<Long, String> emails = new ConcurrentHashMap<>();
  private final long count;

  FakeHubSpot(long count) {
    this.count = count;
  }

  @Override
  public Response answer(Request request) {
    if (!("Bearer " + Stack.TOKEN).equals(request.headers().get("Authorization"))) {
      return Response.status(
          401, "{\"message\":\"Bad token: " + request.headers().get("Authorization") + "\"}");
    }
    long first = request.number("after", 1);
    long next = Math.min(first + Math.min(100, request.number("limit", 10)), count + 1);
    String paging = next > count ? "" : ",\"paging\":{\"next\":{\"after\":\"" + next + "\"}}";
    return Response.json(
        LongStream.range(first, next)
            .mapToObj(this::contact)
            .collect(joining(",", "{\"results\":[", "]" + paging + "}")));
  }

  private String contact(long id) {
    return """
        {"id":"%d","properties":{"email":"%s","firstname":"Zoë %d","lastname":null},"updatedAt":"2026-01-01T00:00:00.123Z"}"""
        .formatted(id, emails.getOrDefault(id, " User" + id + "@Example.com"), id);
  }
}
