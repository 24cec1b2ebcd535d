/** The subcommands that talk to Open MPI's daemons: ps and names. */
@NullMarked
package org.dssflux.cli.orte;

import org.jspecify.annotations.NullMarked;
