/** The HTTP client that every adapter gets: credentials, limits, response rules and retries. */
@NullMarked
package io.millrace.common.http;

import org.jspecify.annotations.NullMarked;
