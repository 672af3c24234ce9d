package io.millrace.transform.mapping;

import io.millrace.common.config.Node;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the kinds of option that several steps and types share. */
final class Options {
  private Options() {}

  static String character(Node node, String ifAbsent) {
    String text = node.optional(Node::text).orElse(ifAbsent);
    if (length(text) != 1) {
      throw node.error("must be one character");
    }
    return text;
  }

  static String nonEmpty(Node node) {
    if (node.text().isEmpty()) {
      throw node.error("must not be empty");
    }
    return node.text();
  }

  /** Options in full, where a single value is short for {@code {key: value}}. */
  static Node expand(Node options, String key) {
    return options.value() instanceof Map
        ? options
        : options.with(List.of(), Collections.singletonMap(key, options.value()));
  }

  /** The length in code points, so that no step cuts an emoji's surrogate pair in two. */
  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  static Locale locale(String tag) {
    Locale locale = Locale.forLanguageTag(tag.strip().replace('_', '-'));
    if (locale.getLanguage().isEmpty()
        || !Arrays.asList(Locale.getAvailableLocales()).contains(locale)) {
      throw new IllegalArgumentException(
          "'" + tag + "' is not a known locale such as de-DE or en-US");
    }
    return locale;
  }
}
