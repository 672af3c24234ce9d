/** Reading settings and YAML documents, with errors that name the place and suggest a fix. */
@NullMarked
package io.millrace.common.config;

import org.jspecify.annotations.NullMarked;
