package io.millrace.common.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.misc.OnigUtils;
import org.joni.Matcher;
import org.joni.Option;

/**
 * Holds regular expressions to jq's time limit. jackson-jq's own search cannot be stopped, and one
 * that backtracks can take years, so each is first tried with a time-out.
 */
final class TimedRegex {
  private TimedRegex() {}

  /** Every jq function that takes a regular expression ends in one of these two. */
  static void install(Scope builtIns) {
    guard(builtIns, "_match_impl", 1);
    guard(builtIns, "_sub_impl", 2);
  }

  private static void guard(Scope builtIns, String name, int flagsAt) {
    Function unguarded = builtIns.getFunction(name, 3);
    builtIns.addFunction(
        name,
        3,
        (scope, arguments, input, path, output, version) -> {
          arguments
              .get(0)
              .apply(
                  scope,
                  input,
                  regex ->
                      arguments
                          .get(flagsAt)
                          .apply(scope, input, flags -> rehearse(input, regex, flags)));
          unguarded.apply(scope, arguments, input, path, output, version);
        });
  }

  private static void rehearse(JsonNode input, JsonNode regex, JsonNode flags)
      throws JsonQueryException {
    if (!input.isTextual() || !regex.isTextual()) {
      return;
    }
    OnigUtils.Pattern pattern = new OnigUtils.Pattern(regex.textValue(), flags.textValue());
    byte[] text = input.textValue().getBytes(UTF_8);
    Matcher matcher = pattern.regex.matcher(text);
    Meter meter = Meter.current();
    int from = 0;
    do {
      long left = meter.nanosLeft();
      matcher.setTimeout(left);
      int found = left > 0 ? matcher.search(from, text.length, Option.NONE) : Matcher.INTERRUPTED;
      if (found == Matcher.INTERRUPTED) {
        throw meter.timeIsUp();
      }
      if (found < 0) {
        return;
      }
      from = Math.max(from + 1, matcher.getEnd());
    } while (pattern.global && from < text.length);
  }
}
