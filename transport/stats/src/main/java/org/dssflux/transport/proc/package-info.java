/** Samples this host, its processes and the ranks of its parallel jobs. Sends nothing to any job. */
@NullMarked
package org.dssflux.transport.proc;

import org.jspecify.annotations.NullMarked;
