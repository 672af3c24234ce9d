/** The one expression language: jq, alone or inside a template. */
@NullMarked
package io.millrace.common.expression;

import org.jspecify.annotations.NullMarked;
