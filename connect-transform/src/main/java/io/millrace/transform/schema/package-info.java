/** Deriving Connect schemas from values, and fitting values to them. */
@NullMarked
package io.millrace.transform.schema;

import org.jspecify.annotations.NullMarked;
