package io.millrace.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.storage.backend.StorageSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads files into a topic. Every contender leaves a CSV file's cells as text. */
final class FileRead implements Workload {

  private final Topics topics;
  private final Format format;
  private final Place place;
  private final Map<Load, Map<String, String>> folders = new HashMap<>();

  FileRead(Topics topics, Format format, Place place) {
    this.topics = topics;
    this.format = format;
    this.place = place;
  }

  @Override
  public Direction direction() {
    return Direction.SOURCE;
  }

  @Override
  public String settings() {
    return "connector.class=FileSourceConnector\nkey.fields=id\n";
  }

  @Override
  public int records() {
    return 1_000_000;
  }

  @Override
  public List<Contender> rivals() {
    String lines =
        """
        connector.class=com.github.jcustenborder.kafka.connect.spooldir.SpoolDirCsvSourceConnector
        input.file.pattern=.*\\.csv
        cleanup.policy=DELETE
        csv.first.row.as.header=true
        csv.file.charset=UTF-8
        batch.size=5000
        key.schema=%s
        value.schema=%s
        key.converter.schemas.enable=false
        value.converter.schemas.enable=false
        key.converter=%s
        value.converter=%3$s
        """
            .formatted(
                schema(Set.of("id")),
                schema(Shape.USUAL.record(1).keySet()),
                Contender.KAFKAS_JSON);
    return List.of(
        Contender.peer(
            "spooldir",
            new Contender.Peer("spooldir", 95_300),
            records() / 2,
            Direction.SOURCE.clientSettings() + lines));
  }

  @Override
  public boolean takes(Shape shape) {
    return Workload.super.takes(shape) && format.takes(shape);
  }

  @Override
  public Run prepare(Contender contender, Load load, String topic) {
    Run run = topics.into(topic, format.arrivals(load)).with(Map.of("topic", topic));
    if (contender.peer().isEmpty()) {
      return run.with(format.settings(load))
          .with(folders.computeIfAbsent(load, any -> newFiles(load, topic)));
    }
    // It deletes what it has read.
    String folder = requireNonNull(newFiles(load, topic).get(StorageSettings.PATH));
    return run.with(Map.of("input.path", folder, "error.path", Rig.FOLDER.toString()));
  }

  @Override
  public void close() {
    folders.values().forEach(Place::empty);
  }

  private Map<String, String> newFiles(Load load, String name) {
    Map<String, String> folder = place.newFolder(name);
    Place.visit(
        folder,
        (storage, location) -> {
          for (Load.Part part : load.parts()) {
            storage.create(
                location.name() + "/" + part.name() + "." + format.setting(),
                out -> format.write(load, part, out));
          }
        });
    return folder;
  }

  private static String schema(Set<String> names) {
    return names.stream()
        .map(name -> "\"" + name + "\":{\"type\":\"STRING\",\"isOptional\":true}")
        .collect(joining(",", "{\"name\":\"Sample\",\"type\":\"STRUCT\",\"fieldSchemas\":{", "}}"));
  }
}
