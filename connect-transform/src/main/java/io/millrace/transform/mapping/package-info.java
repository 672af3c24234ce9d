/** The mapping language: sources, steps and types, compiled once for each input schema. */
@NullMarked
package io.millrace.transform.mapping;

import org.jspecify.annotations.NullMarked;
