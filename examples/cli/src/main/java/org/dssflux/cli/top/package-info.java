/** {@code dss top}: ranks from this host's {@code /proc}, or from a job's daemons. */
@NullMarked
package org.dssflux.cli.top;

import org.jspecify.annotations.NullMarked;
