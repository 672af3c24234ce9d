package io.millrace.cli;

import static java.util.stream.Collectors.joining;

import io.millrace.common.http.Credential;
import io.millrace.common.storage.FileRoots;
import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Where connectors run. {@code topics} is absent where the brokers' address is not known. */
record Cluster(ConnectClient connect, Optional<Topics> topics, Optional<EmbeddedState> state) {
  static final Path DEFAULT_DATA = Path.of(".millrace");

  static Cluster remote(String url, @Nullable String brokers, Cleanup cleanup) throws Exception {
    HttpUrl base = HttpUrl.parse(url);
    if (base == null) {
      throw new Failure("--connect takes an address such as http://localhost:8083");
    }
    return new Cluster(
        new ConnectClient(base, Credential.NONE),
        brokers == null ? Optional.empty() : topics(brokers, cleanup),
        Optional.empty());
  }

  static Cluster embedded(Path data, Cleanup cleanup) throws Exception {
    cleanup.start(() -> new DataFolder(data), DataFolder::release);
    Logs.toFile(data.resolve("millrace.log"));
    // Only this command can post to its worker, so each path that the worker sees is the user's
    // own.
    System.setProperty(
        FileRoots.PROPERTY,
        StreamSupport.stream(FileSystems.getDefault().getRootDirectories().spliterator(), false)
            .map(Path::toString)
            .collect(joining(File.pathSeparator)));
    EmbeddedBroker broker =
        cleanup.start(() -> new EmbeddedBroker(data.resolve("kafka")), EmbeddedBroker::stop);
    EmbeddedWorker worker =
        cleanup.start(
            () -> new EmbeddedWorker(broker.address(), data.resolve("offsets")),
            EmbeddedWorker::stop);
    return new Cluster(
        worker.client(),
        topics(broker.address(), cleanup),
        Optional.of(new EmbeddedState(broker.address(), new StateKey(System.getenv()))));
  }

  boolean isEmbedded() {
    return state.isPresent();
  }

  /** The jobs with the settings that only this cluster can give them. */
  List<Job> complete(List<Job> jobs) {
    return state.map(embedded -> jobs.stream().map(embedded::fillIn).toList()).orElse(jobs);
  }

  private static Optional<Topics> topics(String brokers, Cleanup cleanup) throws Exception {
    return Optional.of(cleanup.start(() -> new Topics(brokers), Topics::close));
  }
}
