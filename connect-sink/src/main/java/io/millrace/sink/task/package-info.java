/**
 * The sink skeleton. A sink writes a {@link io.millrace.sink.task.Writer}; this package does the
 * rest.
 */
@NullMarked
package io.millrace.sink.task;

import org.jspecify.annotations.NullMarked;
