/** The converters' speed, beside that of Kafka's own. */
@NullMarked
package io.millrace.bench.converter;

import org.jspecify.annotations.NullMarked;
