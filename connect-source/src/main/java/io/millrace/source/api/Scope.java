package io.millrace.source.api;

import io.millrace.common.adapter.Api;
import io.millrace.common.expression.Variables;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of a request, for jq and as a plain map for a Java adapter. */
record Scope(Variables variables, Map<String, Object> values) {
  static Scope of(Api api) {

    Scope scope = new Scope(api.variables(), Map.of("params", api.params()));
    for (String name : List.of("fields", "parent", "page", "from", "to", "after_id")) {
      scope = scope.with(name, null);
    }
    return scope;
  }

  Scope with(String name, @Nullable Object value) {
    Map<String, Object> more = new HashMap<>(values);
    more.compute(name, (same, old) -> value);
    return new Scope(variables.with(name, value), Collections.unmodifiableMap(more));
  }
}
