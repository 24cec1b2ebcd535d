/** The table of ranks that {@code top} and {@code collect} show, live or as plain lines. */
@NullMarked
package org.dssflux.cli.ranks;

import org.jspecify.annotations.NullMarked;
