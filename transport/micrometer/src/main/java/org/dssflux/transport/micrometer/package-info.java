/** Binds servers, clients and feeds to Micrometer. Start at {@link org.dssflux.transport.micrometer.DssfluxMetrics}. */
@NullMarked
package org.dssflux.transport.micrometer;

import org.jspecify.annotations.NullMarked;
