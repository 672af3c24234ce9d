package io.millrace.common.storage.backend;

import io.millrace.common.storage.Location;
import io.millrace.common.storage.StorageException;
import io.millrace.common.storage.StoredFile;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** An object's address. */
record S3Name(String bucket, String key) {
  static S3Name of(String name) {
    if (!name.startsWith(Location.S3)) {
      throw new StorageException(name + " does not begin with " + Location.S3, null);
    }
    String[] parts = name.substring(Location.S3.length()).split("/", 2);
    return new S3Name(parts[0], parts.length == 1 ? "" : parts[1]);
  }

  /** What the keys in this folder begin with. */
  String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  S3Name withKey(String other) {
    return new S3Name(bucket, other);
  }

  static String version(String tag) {
    return tag.replace("\"", "");
  }

  // A listing gives a finer time than a header can.
  StoredFile file(long size, Instant modified, String tag) {
    return new StoredFile(toString(), size, modified.truncatedTo(ChronoUnit.SECONDS), version(tag));
  }

  @Override
  public String toString() {
    return Location.S3 + bucket + "/" + key;
  }
}
