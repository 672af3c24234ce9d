/** What must outlive a task and is no offset: the state topic, its claims and its secrets. */
@NullMarked
package io.millrace.common.state;

import org.jspecify.annotations.NullMarked;
