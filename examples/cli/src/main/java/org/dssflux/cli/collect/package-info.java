/** {@code dss agent}, which samples a host, and {@code dss collect}, which receives from many. */
@NullMarked
package org.dssflux.cli.collect;

import org.jspecify.annotations.NullMarked;
