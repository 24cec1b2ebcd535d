/**
 * What Open MPI 3.0 to 4.1's own daemons understand: their records, a read-only client for jobs, ranks and
 * statistics, and a client of the name service. Start at {@link org.dssflux.transport.orte.OrteClient}.
 */
@NullMarked
package org.dssflux.transport.orte;

import org.jspecify.annotations.NullMarked;
