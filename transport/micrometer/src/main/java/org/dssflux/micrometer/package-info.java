/** Binds servers, clients and feeds to Micrometer. Start at {@link org.dssflux.micrometer.DssfluxMetrics}. */
@NullMarked
package org.dssflux.micrometer;

import org.jspecify.annotations.NullMarked;
