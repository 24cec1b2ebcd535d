/** What users hold: a server, a client, and the peers that they connect to. */
@NullMarked
package org.dssflux.transport.oob;

import org.jspecify.annotations.NullMarked;
