package io.millrace.sink.file;

import static java.util.Objects.requireNonNull;

import io.millrace.common.storage.FileChanged;
import io.millrace.common.storage.Location;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.task.Outage;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Decides which files of a partition count, so that each record ends in exactly one.
 *
 * <ul>
 *   <li>Files are staged under hidden names. They count once an entry lists them, and only then get
 *       their names.
 *   <li>Entries are numbered, and storage lets only one writer create each. Only the highest
 *       counts.
 *   <li>An entry is made only when the files of the one before have their names.
 *   <li>A new owner first adds an entry of its own, which shuts out the one before.
 * </ul>
 *
 * <p>Each method may be called again after an {@link Outage}.
 */
final class Journal {
  private static final Pattern ENTRY = Pattern.compile("\\d{12,18}\\.json");

  private final Storage storage;
  private final String folder;
  private final String home;
  private final int partition;
  private final String owner = UUID.randomUUID().toString();
  private long number;
  private volatile OptionalLong shutOutAt = OptionalLong.empty();
  private Mark found = Mark.START;

  /** Takes the partition over, and completes what its last owner left half done. */
  Journal(Storage storage, String folder, String home, int partition) {
    this.storage = storage;
    this.folder = folder;
    this.home = home;
    this.partition = partition;
    Optional<JournalEntry> last;
    do {
      last = readLast();
      last.ifPresent(this::publish);
      found = last.map(JournalEntry::mark).orElse(Mark.START);
    } while (!append(found, List.of()));
    last.ifPresent(entry -> storage.clear(home + "/" + entry.owner()));
  }

  /** How far earlier owners came. */
  Mark found() {
    return found;
  }

  void stage(JournalEntry.Staged file, Storage.Content content) {
    // If it is there already, an attempt that seemed to fail made it.
    storage.create(home + "/" + owner + "/" + file.id(), content);
  }

  /** Makes staged files count, and gives them their names. False if another has taken over. */
  boolean commit(Mark mark, List<JournalEntry.Staged> files) {
    if (append(mark, files)) {
      return true;
    }
    // Only now is it sure that nothing staged counts.
    storage.clear(home + "/" + owner);
    shutOutAt = files.stream().mapToLong(JournalEntry.Staged::offset).min();
    return false;
  }

  /** The first offset of the commit that found another owner. Any thread may ask. */
  OptionalLong shutOutAt() {
    return shutOutAt;
  }

  private boolean append(Mark mark, List<JournalEntry.Staged> files) {
    JournalEntry entry = new JournalEntry(owner, mark, files);
    boolean isNew =
        storage.create(home + "/" + FileNames.padded(number + 1) + ".json", entry::writeTo);
    NavigableMap<Long, StoredFile> entries = entries();
    if (entries.higherKey(number) == null) {
      throw new Outage("The listing of " + home + " lacks the entry that was just made", null);
    }
    // The number may have been free only because a later owner has tidied up.
    if (entries.lastKey() > number + 1 || !(isNew || read(entries).equals(entry))) {
      return false;
    }
    publish(entry);
    entries.headMap(number + 1).values().forEach(storage::delete);
    number++;
    return true;
  }

  void drop() {
    storage.clear(home);
  }

  @Override
  public String toString() {
    return home;
  }

  private Optional<JournalEntry> readLast() {
    NavigableMap<Long, StoredFile> entries = entries();
    number = entries.isEmpty() ? 0 : entries.lastKey();
    return entries.isEmpty() ? Optional.empty() : Optional.of(read(entries));
  }

  private JournalEntry read(NavigableMap<Long, StoredFile> entries) {
    try {
      return JournalEntry.read(storage, requireNonNull(entries.lastEntry()).getValue());
    } catch (FileChanged e) {
      throw new Outage("Another task has just written to " + home, e);
    }
  }

  private NavigableMap<Long, StoredFile> entries() {
    NavigableMap<Long, StoredFile> entries = new TreeMap<>();
    for (StoredFile file : storage.list(Location.literal(home))) {
      if (ENTRY.matcher(file.baseName()).matches()) {
        entries.put(Long.valueOf(file.baseName().replace(".json", "")), file);
      }
    }
    return entries;
  }

  private void publish(JournalEntry entry) {
    for (JournalEntry.Staged file : entry.files()) {
      storage
          .find(home + "/" + entry.owner() + "/" + file.id())
          .ifPresent(staged -> publish(staged, file));
    }
  }

  private void publish(StoredFile staged, JournalEntry.Staged file) {
    try {
      int attempt = 0;
      while (!storage.move(
          staged,
          folder + "/" + FileNames.variant(file.name(), partition, file.offset(), attempt))) {
        attempt++;
      }
    } catch (FileChanged e) {
      // The last owner and the next both try this, and the other was quicker.
    }
  }
}
