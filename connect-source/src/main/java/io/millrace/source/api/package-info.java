/** The source for HTTP APIs: the algorithms that a manifest's facts drive. */
@NullMarked
package io.millrace.source.api;

import org.jspecify.annotations.NullMarked;
