package io.millrace.common.adapter;

import io.millrace.common.config.Choices;
import io.millrace.common.config.Offer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a form offers once an adapter is chosen. */
public final class Offers {
  private Offers() {}

  /** The endpoints that have a part, of the manifest that the settings name. */
  public static Offer endpoints(Function<Manifest, Map<String, ?>> part) {
    return settings -> {
      Map<String, String> choice = new HashMap<>();
      for (String name : List.of(Manifests.ADAPTER, Manifests.MANIFEST)) {
        choice.put(name, Objects.toString(settings.get(name), ""));
      }
      // A webhook at the top of a manifest belongs to no endpoint.
      return Manifests.find(choice).stream()
          .flatMap(manifest -> part.apply(manifest).keySet().stream())
          .filter(name -> !name.isEmpty())
          .toList();
    };
  }

  /** The same for an adapter's own connector. */
  public static Offer endpoints(Map<String, ?> parts) {
    return settings -> parts.keySet();
  }

  static Choices adapters() {
    return Choices.suggested(
        Stream.concat(Manifests.BUILT_IN.stream(), JavaAdapters.ids().stream())
            .toArray(String[]::new));
  }
}
