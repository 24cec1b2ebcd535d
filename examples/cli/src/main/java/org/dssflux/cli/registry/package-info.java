/** {@code dss serve} and {@code dss registry}: the registry's server, and its clients. */
@NullMarked
package org.dssflux.cli.registry;

import org.jspecify.annotations.NullMarked;
