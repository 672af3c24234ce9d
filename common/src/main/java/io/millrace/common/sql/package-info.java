/** Databases: one small dialect for each, and one mapping for each type of column. */
@NullMarked
package io.millrace.common.sql;

import org.jspecify.annotations.NullMarked;
