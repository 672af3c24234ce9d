/** The sink for MongoDB. */
@NullMarked
package io.millrace.sink.mongo;

import org.jspecify.annotations.NullMarked;
