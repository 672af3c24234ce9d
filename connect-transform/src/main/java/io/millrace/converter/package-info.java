/** The converter plugins. Each is a thin entry point to one of the packages below this one. */
@NullMarked
package io.millrace.converter;

import org.jspecify.annotations.NullMarked;
