/** Open MPI's own traffic as message lines, and the subcommands that talk to its daemons: ps and names. */
@NullMarked
package org.dssflux.cli.orte;

import org.jspecify.annotations.NullMarked;
