/** What the source and the sink skeleton share: a task's identity, metrics and retries. */
@NullMarked
package io.millrace.common.task;

import org.jspecify.annotations.NullMarked;
