/** One connection: its socket, its frames and Open MPI's handshake. Not API. */
@NullMarked
package org.dssflux.transport.link;

import org.jspecify.annotations.NullMarked;
