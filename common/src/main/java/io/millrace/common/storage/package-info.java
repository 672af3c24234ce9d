/** Where on the worker's machine a connector may read and write. */
@NullMarked
package io.millrace.common.storage;

import org.jspecify.annotations.NullMarked;
