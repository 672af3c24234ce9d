/**
 * The source skeleton. A source writes a {@link io.millrace.source.task.Reader}; this package does
 * the rest.
 */
@NullMarked
package io.millrace.source.task;

import org.jspecify.annotations.NullMarked;
