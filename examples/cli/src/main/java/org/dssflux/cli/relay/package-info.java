/** Message lines over a connection: {@code dss listen} and {@code dss send}. */
@NullMarked
package org.dssflux.cli.relay;

import org.jspecify.annotations.NullMarked;
