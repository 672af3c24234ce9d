/** The dialect of SQLite. */
@NullMarked
package io.millrace.common.sql.sqlite;

import org.jspecify.annotations.NullMarked;
