package io.millrace.transform.mapping;

import io.millrace.common.value.FieldPath;
import java.util.stream.Stream;

/** Something in a mapping that gives a value. */
interface Source {
  /** Settles all that does not depend on the single record. */
  Column bind(Input input);

  /** The fields of the input that this consumes, which {@code unmapped=keep} leaves out. */
  default Stream<FieldPath> consumed() {
    return Stream.empty();
  }

  /** Whether this looks at what is mapped, and not just at constants or the record's metadata. */
  default boolean readsRoot() {
    return consumed().findAny().isPresent();
  }
}
