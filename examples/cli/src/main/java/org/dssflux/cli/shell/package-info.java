/** What every subcommand shares: its streams, its signals, its failures and its progress line. */
@NullMarked
package org.dssflux.cli.shell;

import org.jspecify.annotations.NullMarked;
