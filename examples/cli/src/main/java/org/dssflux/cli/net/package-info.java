/** The options that every client and every server of the command takes. */
@NullMarked
package org.dssflux.cli.net;

import org.jspecify.annotations.NullMarked;
