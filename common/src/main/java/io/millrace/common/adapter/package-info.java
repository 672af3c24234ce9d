/** Manifests: the facts about an API, and the settings that go with them. */
@NullMarked
package io.millrace.common.adapter;

import org.jspecify.annotations.NullMarked;
