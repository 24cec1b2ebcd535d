/** Samples this host, its processes and its MPI ranks as PSTAT and NODE_STAT values. Sends nothing to any job. */
@NullMarked
package org.dssflux.transport.proc;

import org.jspecify.annotations.NullMarked;
