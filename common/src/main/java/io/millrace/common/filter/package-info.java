/** Conditions on a record's fields, as a tree that can be tested or translated. */
@NullMarked
package io.millrace.common.filter;

import org.jspecify.annotations.NullMarked;
