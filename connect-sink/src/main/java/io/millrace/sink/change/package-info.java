/** What a record asks of a store: plain rows, tombstones and Debezium's events, seen alike. */
@NullMarked
package io.millrace.sink.change;

import org.jspecify.annotations.NullMarked;
