/** Keeping credentials out of everything that Millrace writes. */
@NullMarked
package io.millrace.common.secret;

import org.jspecify.annotations.NullMarked;
