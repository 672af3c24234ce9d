package io.millrace.bundle.campaign;

import io.millrace.common.value.JsonWriter;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Request;
import io.millrace.testing.FakeApi.Response;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** An API behind OAuth with people who change, events that only grow, and orders to write. */
final class Shop implements FakeApi.Handler {
  static final String MANIFEST =
      """
      id: shop
      base_url: https://shop.invalid
      auth: {type: oauth2}
      endpoints:
        people0: &people
          vars: {part: '0'}
          read:
            path: /people/<<part>>
            query: {since: '{{ $from }}', after: '{{ $page }}'}
            records: .items[]
            id: .id
            paging: {type: token, next: .next}
            cursor: {field: .updated, format: epoch_millis, order: ascending, lookback: 2s}
        people1: {<<: *people, vars: {part: '1'}}
        events0: &events
          vars: {part: '0'}
          read:
            path: /events/<<part>>
            query: {first: '{{ $from }}', after: '{{ $page }}'}
            records: .items[]
            id: .id
            paging: {type: token, next: .next}
            cursor: {field: .n, format: number, order: ascending, unique: true}
        events1: {<<: *events, vars: {part: '1'}}
        orders:
          write: {method: PUT, path: '/orders/{{ $key }}', body: '{{ $record }}'}
          delete: {method: DELETE, path: '/orders/{{ $key }}'}
      """;

  private static final int PAGE = 100;

  private final Map<String, NavigableMap<Long, Map<String, Object>>> lists = new HashMap<>();
  private final Map<String, Long> latestOfKey = new HashMap<>();
  private final List<Long> orders = new ArrayList<>();
  private int token;

  synchronized void add(String name, History history, List<Long> changes) {
    for (long change : changes) {
      NavigableMap<Long, Map<String, Object>> list = list("/" + name + "/" + history.part(change));
      Long earlier = latestOfKey.put(name + history.key(change), change);
      if (earlier != null) {
        list.remove(earlier);
      }
      Map<String, Object> record = new HashMap<>(history.record(change));
      record.put("updated", System.currentTimeMillis());
      list.put(change, record);
    }
  }

  synchronized void expireTokens() {
    token++;
  }

  synchronized List<Long> orders() {
    return List.copyOf(orders);
  }

  @Override
  public synchronized Response answer(Request request) {
    String path = request.uri().getPath();
    if (path.equals("/token")) {
      return Response.json("{\"access_token\":\"shop-token-" + token + "\",\"expires_in\":3600}");
    }
    if (!("Bearer shop-token-" + token).equals(request.headers().get("Authorization"))) {
      return Response.status(401, "{}");
    }
    if (request.method().equals("GET")) {
      return page(list(path), request);
    }
    long key = Long.parseLong(path.substring("/orders/".length()));
    if (key < 0) {
      return Response.status(422, "{\"message\":\"n is no number\"}");
    }
    orders.add(
        request.method().equals("DELETE")
            ? History.lastOf(key)
            : History.DELETES.changeIn(World.parse(request.body())));
    return Response.json("{}");
  }

  private NavigableMap<Long, Map<String, Object>> list(String path) {
    return lists.computeIfAbsent(path, any -> new TreeMap<>());
  }

  private static Response page(NavigableMap<Long, Map<String, Object>> list, Request request) {
    long first = Math.max(request.number("first", 0), request.number("after", -1) + 1);
    long since = request.number("since", 0);
    List<Map<String, Object>> items =
        list.tailMap(first).values().stream()
            .filter(record -> (Long) record.get("updated") >= since)
            .limit(PAGE)
            .toList();
    Object next = items.size() < PAGE ? "" : items.get(PAGE - 1).get("n").toString();
    return Response.json(JsonWriter.text(Map.of("items", items, "next", next)));
  }
}
