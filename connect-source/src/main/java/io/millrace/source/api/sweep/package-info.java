/**
 * The algorithms that read a list completely while it changes. They know pages and cursors, and
 * nothing of HTTP.
 */
@NullMarked
package io.millrace.source.api.sweep;

import org.jspecify.annotations.NullMarked;
