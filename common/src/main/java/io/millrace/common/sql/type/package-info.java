/** How values get into columns and out of them, exactly. */
@NullMarked
package io.millrace.common.sql.type;

import org.jspecify.annotations.NullMarked;
