package io.millrace.bench;

import static java.util.stream.Collectors.joining;

import io.millrace.common.storage.Location;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** Writes topics to files. */
record FileWrite(Topics topics, Format format, Place place) implements Workload {
  @Override
  public Direction direction() {
    return Direction.SINK;
  }

  // The clock starts with the first file.
  @Override
  public String settings() {
    return "connector.class=FileSinkConnector\nroll.records=100000";
  }

  @Override
  public int records() {
    return 2_000_000;
  }

  @Override
  public boolean takes(Shape shape) {
    return Workload.super.takes(shape) && format.takes(shape);
  }

  @Override
  public Run prepare(Contender contender, Load load, String name) {
    Map<String, String> folder = place.newFolder(name);
    String ends =
        load.parts().stream()
            .map(part -> part.name() + ":0:" + part.numbers().count())
            .collect(joining(","));
    return topics
        .from(
            load,
            name,
            () -> Place.visit(folder, (storage, location) -> check(load, storage, location)))
        .with(folder)
        .with(format.settings(load))
        .with(Map.of("roll.offsets", ends))
        .thenClean(() -> Place.empty(folder));
  }

  private void check(Load load, Storage storage, Location folder) {
    Arrivals arrivals = format.arrivals(load);
    for (StoredFile file : storage.list(folder)) {
      try (InputStream bytes = storage.open(file, 0)) {
        format.read(load, bytes, arrivals);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    arrivals.expectAll();
  }
}
