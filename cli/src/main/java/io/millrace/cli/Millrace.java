package io.millrace.cli;

import io.millrace.common.config.Version;
import io.millrace.common.secret.Redactor;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. It exits with 0 on success, 1 on failure and 2 on wrong usage. */
@Command(
    name = "millrace",
    description = "Moves records between HTTP APIs, databases and Kafka, on Kafka Connect.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Millrace.class,
    subcommands = {RunCommand.class, DemoCommand.class})
public final class Millrace implements CommandLine.IVersionProvider {
  public static void main(String[] arguments) {
    Logs.toConsole();
    System.exit(
        new CommandLine(new Millrace())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!Cleanup.isShuttingDown()) {
                    Logs.record(failure);
                    command.getErr().println("millrace: " + Redactor.NONE.describe(failure));
                  }
                  return CommandLine.ExitCode.SOFTWARE;
                })
            .execute(arguments));
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Millrace " + Version.CURRENT};
  }
}
