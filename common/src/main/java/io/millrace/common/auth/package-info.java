/** The ways to prove to an API who is asking, and the upkeep of their tokens. */
@NullMarked
package io.millrace.common.auth;

import org.jspecify.annotations.NullMarked;
