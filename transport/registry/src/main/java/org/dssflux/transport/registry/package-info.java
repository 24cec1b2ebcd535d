/**
 * Shared state, watches and barriers between daemons, after Open MPI's General Purpose Registry. Start at
 * {@link org.dssflux.transport.registry.Registry}.
 */
@NullMarked
package org.dssflux.transport.registry;

import org.jspecify.annotations.NullMarked;
