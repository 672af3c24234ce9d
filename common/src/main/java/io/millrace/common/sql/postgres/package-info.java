/** The dialect of PostgreSQL. */
@NullMarked
package io.millrace.common.sql.postgres;

import org.jspecify.annotations.NullMarked;
