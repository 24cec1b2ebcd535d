/** Message lines, schemas and the types on Open MPI's own tags, and the subcommands that turn frames into lines and back. */
@NullMarked
package org.dssflux.cli.lines;

import org.jspecify.annotations.NullMarked;
