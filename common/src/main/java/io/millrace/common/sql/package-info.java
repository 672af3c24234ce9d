/** What a dialect provides, and what all of them share. Each database has a package below. */
@NullMarked
package io.millrace.common.sql;

import org.jspecify.annotations.NullMarked;
