/** The benchmark of the connectors: Millrace and its peers, each in a stock worker of its own. */
@NullMarked
package io.millrace.bench;

import org.jspecify.annotations.NullMarked;
