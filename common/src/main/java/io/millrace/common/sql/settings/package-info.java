/** The settings that the connectors for SQL databases share. The URL picks the dialect. */
@NullMarked
package io.millrace.common.sql.settings;

import org.jspecify.annotations.NullMarked;
