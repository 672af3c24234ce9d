/** Single message transforms and a predicate that work with any connector. */
@NullMarked
package io.millrace.transform;

import org.jspecify.annotations.NullMarked;
