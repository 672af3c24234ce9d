/** What both converters share: exact scalars, defaults, errors, caches and settings. */
@NullMarked
package io.millrace.converter.data;

import org.jspecify.annotations.NullMarked;
