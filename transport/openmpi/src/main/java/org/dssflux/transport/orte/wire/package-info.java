/** The name service's messages, which its client and its server share. Not exported. */
@NullMarked
package org.dssflux.transport.orte.wire;

import org.jspecify.annotations.NullMarked;
