/** A stand-in for Open MPI's ompi-server that keeps its names in a registry. */
@NullMarked
package org.dssflux.transport.registry.names;

import org.jspecify.annotations.NullMarked;
