package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A worker that logs all it can, and the places where it leaves what it writes. */
final class TalkativeWorker {
  private static final String LOG_LEVEL = "-Dorg.slf4j.simpleLogger.";

  // Kafka's own loggers stay as it ships them. The others are those of libraries that print a
  // secret at DEBUG with no setting against it, and which the docs name.
  static final List<String> HELD_AT_INFO =
      List.of("org.apache.kafka", "software.amazon.awssdk", "io.debezium.jdbc");

  private TalkativeWorker() {}

  /** The folder is open to its connectors. */
  static Worker start(Path folder) throws IOException {
    Path logging =
        Files.writeString(
            folder.resolve("logging.properties"),
            """
 handlers=java.util.logging.ConsoleHandler
 java.util.logging.ConsoleHandler.level=ALL
 .level=ALL
 """
                + Stream.of("java", "javax", "jakarta", "jdk", "sun", "com.sun", "org.glassfish")
                    .map(own -> own + ".level=WARNING\n")
                    .collect(joining()));
    List<String> options = new ArrayList<>(Stack.QUICK_JVM);
    options.add("-Djava.util.logging.config.file=" + logging);
    options.add(LOG_LEVEL + "defaultLogLevel=trace");
    HELD_AT_INFO.forEach(logger -> options.add(LOG_LEVEL + "log." + logger + "=info"));
    return new Worker(
        BROKER,
        folder.resolve(Trials.TOPICS + "worker"),
        Stack.PLUGINS.toString(),
        """
 offset.flush.interval.ms=1000
 config.providers=directory
 config.providers.directory.class=org.apache.kafka.common.config.provider.DirectoryConfigProvider
 """,
        options,
        Map.of("MILLRACE_FILE_ROOTS", folder.toString()));
  }

  /** The name of each MBean, and the values of those that plugins have made. */
  @SuppressWarnings("BanJNDI") // The address is that of a JVM which this one has started.
  static String metrics(Worker worker)
      throws IOException, JMException, AttachNotSupportedException {
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(worker.process().handle().pid()));
    StringBuilder shown = new StringBuilder();
    try (JMXConnector jmx =
        JMXConnectorFactory.connect(new JMXServiceURL(jvm.startLocalManagementAgent()))) {
      MBeanServerConnection beans = jmx.getMBeanServerConnection();
      for (ObjectName bean : beans.queryNames(null, null)) {
        shown.append(bean).append('\n');
        if (bean.toString().matches("(io\\.millrace|debezium).*|.*type=plugins.*")) {
          String[] names =
              Stream.of(beans.getMBeanInfo(bean).getAttributes())
                  .map(MBeanAttributeInfo::getName)
                  .toArray(String[]::new);
          shown.append(beans.getAttributes(bean, names)).append('\n');
        }
      }
    } finally {
      jvm.detach();
    }
    return shown.toString();
  }

  static List<String> topics() {
    return BROKER
        .admin()
        .listTopics()
        .names()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .stream()
        .filter(topic -> topic.startsWith(Trials.TOPICS))
        .toList();
  }

  static List<String> records(List<String> topics) {
    return topics.stream()
        .flatMap(topic -> BROKER.records(topic).stream())
        .map(
            record ->
                List.of(
                        record.topic(),
                        "\"" + record.key() + "\"",
                        String.valueOf(record.value()),
                        Stream.of(record.headers().toArray())
                            .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
                            .toList())
                    .toString())
        .toList();
  }

  /** A sink tells of an outage in the metadata of its offsets. */
  static String commits(List<Trials.Trial> trials) {
    return trials.stream()
        .filter(trial -> trial.config().containsKey("topics"))
        .map(
            trial ->
                BROKER
                    .admin()
                    .listConsumerGroupOffsets("connect-" + trial.name())
                    .partitionsToOffsetAndMetadata()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .toString())
        .collect(joining("\n"));
  }
}
