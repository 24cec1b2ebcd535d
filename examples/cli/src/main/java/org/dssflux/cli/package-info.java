/** The entry point of the {@code dss} command, and its list of subcommands. */
@NullMarked
package org.dssflux.cli;

import org.jspecify.annotations.NullMarked;
