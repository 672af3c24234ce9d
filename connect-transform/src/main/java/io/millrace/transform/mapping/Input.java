package io.millrace.transform.mapping;

import java.util.Optional;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan depends on, apart from the mapping.
 *
 * @param root the schema of what is mapped
 * @param key the schema of the record's key
 * @param structured whether the result is a struct
 * @param bareKey whether the root is a tombstone's key that stands for a field's source
 */
record Input(
    @Nullable Schema root,
    @Nullable Schema key,
    boolean structured,
    boolean bareKey,
    Decimals decimals,
    Optional<Password> hashSecret) {
  /** The input of a nested mapping. */
  Input at(@Nullable Schema item) {
    return new Input(item, key, structured, false, decimals, hashSecret);
  }

  /** A value that may hold decimals, as the result may hold it. */
  @Nullable Object write(@Nullable Object value) {
    return structured ? value : decimals.write(value);
  }
}
