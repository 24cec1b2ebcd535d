/** {@code dss demo}: two JVMs, real statistics and visible backpressure. */
@NullMarked
package org.dssflux.cli.demo;

import org.jspecify.annotations.NullMarked;
