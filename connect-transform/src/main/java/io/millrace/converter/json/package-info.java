/** The format of Kafka's JsonConverter, read and written without a tree. */
@NullMarked
package io.millrace.converter.json;

import org.jspecify.annotations.NullMarked;
