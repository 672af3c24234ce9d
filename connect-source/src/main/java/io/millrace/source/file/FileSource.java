package io.millrace.source.file;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.SettingGroup;
import io.millrace.common.config.Settings;
import io.millrace.common.config.TopicNames;
import io.millrace.common.secret.Redactor;
import io.millrace.common.storage.backend.StorageSettings;
import io.millrace.common.task.TaskId;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Fingerprint;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import io.millrace.source.task.Room;
import io.millrace.source.task.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The file connector's checked settings. */
final class FileSource implements Source {
  private static final String TOPIC = "topic";
  private static final String SETTLE = "settle.ms";
  private static final Duration LOCAL_SETTLE = Duration.ofSeconds(2);

  private final Polling polling;
  private final StorageSettings storage;
  private final Formats formats;
  private final Items items;
  private final AfterRead afterRead;
  private final Optional<ChangeDetection> changes;
  private final String topic;
  private final Duration settle;
  private final int shares;

  FileSource(Map<String, String> properties) {
    Settings settings = new Settings(define(), properties);
    polling = Polling.of(settings);
    storage = new StorageSettings(settings, properties);
    formats = Formats.of(settings, storage.location(), polling.format().reader(properties));
    items = Items.of(settings);
    afterRead = AfterRead.of(settings, properties, storage.location());
    changes = ChangeDetection.of(settings, properties);
    if (changes.isPresent() && items.keyFields().isEmpty()) {
      throw new SettingException(Items.KEY_FIELDS, "is required for " + changes.get().setting());
    }
    topic =
        SettingException.blame(
            TOPIC,
            () ->
                TopicNames.checked(settings.text(TOPIC).orElse(TaskId.of(properties).connector())));
    // An object appears whole.
    settle =
        Optional.ofNullable(settings.getLong(SETTLE))
            .map(Duration::ofMillis)
            .orElse(storage.location().isS3() ? Duration.ZERO : LOCAL_SETTLE);
    if (settle.isNegative()) {
      throw new SettingException(SETTLE, "must be at least 0");
    }
    // Snapshots follow one another.
    shares =
        changes.isPresent()
            ? 1
            : SettingException.blame(
                "tasks.max",
                () ->
                    Math.max(
                        1,
                        Integer.parseInt(
                            requireNonNullElse(properties.get("tasks.max"), "1").strip())));
  }

  static ConfigDef define() {
    ConfigDef definition =
        StorageSettings.define(
            new ConfigDef(), "A file, a folder or a glob; local, or s3://BUCKET/PREFIX.");
    new SettingGroup(definition, "Files")
        .add(
            TOPIC,
            ConfigDef.Type.STRING,
            null,
            Importance.HIGH,
            "The records' topic; the connector's name by default.")
        .add(
            SETTLE,
            ConfigDef.Type.LONG,
            null,
            Importance.MEDIUM,
            "A file is complete when it has not changed for this long; 2000 by default, and 0 on S3.");
    return ChangeDetection.define(
        Polling.define(Items.define(Formats.define(AfterRead.define(definition)))));
  }

  @Override
  public Polling polling() {
    return polling;
  }

  @Override
  public Redactor redactor() {
    return storage.redactor();
  }

  /** These hold the ends of runs. Without change detection, each file has a partition besides. */
  @Override
  public List<Map<String, String>> partitions() {
    String path = storage.location().name();
    return IntStream.range(0, shares)
        .mapToObj(
            share ->
                changes.isPresent()
                    ? Map.of("files", "snapshots")
                    : Map.of("files", path, "share", Integer.toString(share)))
        .toList();
  }

  @Override
  public List<Reader> open(TaskServices task, Room room) {
    int share = task.id().index();
    Folder folder =
        new Folder(
            storage.location(),
            storage.open(polling.patience().timeout()),
            task.retries(),
            name ->
                !afterRead.hasMoved(name) && Math.floorMod(Fingerprint.of(name), shares) == share);
    Pager pager = new Pager(folder, formats, items);
    return List.of(
        new FileReader(
            partitions().get(share),
            new Reader.Destination(topic, Map.of(), Optional.empty()),
            folder,
            new Settling(settle, folder, formats),
            afterRead,
            changes.isPresent()
                ? new Snapshots(pager, folder, afterRead)
                : new Resuming(pager, folder, afterRead)));
  }

  @Override
  public boolean hasPart(Map<String, ?> partition) {
    return changes.isEmpty() && Progress.isPartition(partition);
  }

  @Override
  public void checkPosition(Map<String, String> partition, Position position) {
    if (hasPart(partition)) {
      Progress.of(position);
    } else {
      position.allow();
    }
  }

  @Override
  public Optional<String> whyNotExactlyOnce() {
    return changes.map(
        any ->
            "with " + any.setting() + ", a file that was broken off is sent again from its start");
  }

  @Override
  public Optional<ChangeDetection> changeDetection(Map<String, String> partition) {
    return changes;
  }
}
