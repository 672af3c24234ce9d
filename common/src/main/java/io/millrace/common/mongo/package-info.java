/** What the connectors for MongoDB share: the login, and the meaning of its errors. */
@NullMarked
package io.millrace.common.mongo;

import org.jspecify.annotations.NullMarked;
