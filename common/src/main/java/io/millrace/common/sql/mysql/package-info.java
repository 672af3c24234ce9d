/** The dialect of MySQL and MariaDB. */
@NullMarked
package io.millrace.common.sql.mysql;

import org.jspecify.annotations.NullMarked;
