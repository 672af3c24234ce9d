/** Reading JSON, JSON Lines, XML and CSV into plain values, one record at a time. */
@NullMarked
package io.millrace.common.format;

import org.jspecify.annotations.NullMarked;
