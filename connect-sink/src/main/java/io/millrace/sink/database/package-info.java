/** The sink for relational databases. */
@NullMarked
package io.millrace.sink.database;

import org.jspecify.annotations.NullMarked;
