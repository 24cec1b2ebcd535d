/** Message lines and schemas, and the subcommands that turn frames into lines and back. */
@NullMarked
package org.dssflux.cli.lines;

import org.jspecify.annotations.NullMarked;
