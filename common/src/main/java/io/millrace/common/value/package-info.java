/** Connect data as plain values: maps, lists, text, numbers, booleans and null. */
@NullMarked
package io.millrace.common.value;

import org.jspecify.annotations.NullMarked;
