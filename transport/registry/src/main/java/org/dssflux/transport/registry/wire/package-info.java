/** The registry's requests and replies as DSS messages. */
@NullMarked
package org.dssflux.transport.registry.wire;

import org.jspecify.annotations.NullMarked;
