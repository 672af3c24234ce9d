package io.millrace.cli.cluster;

import java.util.List;
import java.util.regex.Pattern;

/** Reads the stack traces by which Connect reports a failure. */
final class Traces {
  private static final Pattern CAUSE =
      Pattern.compile(
          "(?m)^(?:Caused by: )?[\\w.$]+(?:Exception|Error)(?:: |$)(.*(?:\\R(?!\\tat |Caused by: ).*)*)");

  private Traces() {}

  /** The messages of a stack trace, less those in which Connect only says that a task ended. */
  static String causes(String trace) {
    List<String> messages =
        CAUSE
            .matcher(trace)
            .results()
            .map(cause -> cause.group(1).strip())
            .filter(message -> !message.isEmpty())
            .distinct()
            .toList();
    List<String> telling =
        messages.stream()
            .filter(
                message ->
                    !message.startsWith("Exiting Worker")
                        && !message.startsWith("Tolerance exceeded"))
            .toList();
    return telling.isEmpty() ? trace.lines().findFirst().orElse("") : String.join(": ", telling);
  }
}
