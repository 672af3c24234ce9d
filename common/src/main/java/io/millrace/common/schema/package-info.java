/** Deriving Connect schemas from values, and fitting values to them. */
@NullMarked
package io.millrace.common.schema;

import org.jspecify.annotations.NullMarked;
