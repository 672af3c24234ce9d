/** A client of the Schema Registry's REST protocol, and the framing of records that refer to it. */
@NullMarked
package io.millrace.converter.registry;

import org.jspecify.annotations.NullMarked;
