package io.millrace.common.adapter;

import io.millrace.common.expression.Expression;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A read's {@code records}. Where it begins with a plain path to a list, that is kept apart: such a
 * list can be streamed, and paging must count the items that {@code rest} goes on to drop.
 */
public record RecordSelector(
    Expression whole, Optional<List<String>> path, Optional<Expression> rest) {
  private static final Pattern PATH =
      Pattern.compile("(?s)((?:\\.[A-Za-z_]\\w*)+|\\.)(?:\\s*$|\\.?\\[]\\s*(?:\\|(.+))?$)");

  static RecordSelector parse(String source) {
    Expression whole = Expression.compile(source, Names.REPLY);
    Matcher parts = PATH.matcher(source.strip());
    if (!parts.matches()) {
      return new RecordSelector(whole, Optional.empty(), Optional.empty());
    }
    List<String> path =
        Stream.of(parts.group(1).split("\\.", -1)).filter(key -> !key.isEmpty()).toList();
    return new RecordSelector(
        whole,
        Optional.of(path),
        Optional.ofNullable(parts.group(2)).map(rest -> Expression.compile(rest, Names.REPLY)));
  }
}
