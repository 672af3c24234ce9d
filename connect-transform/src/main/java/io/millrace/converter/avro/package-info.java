/** Between Connect data and Avro, in the conventions of Confluent's converter. */
@NullMarked
package io.millrace.converter.avro;

import org.jspecify.annotations.NullMarked;
