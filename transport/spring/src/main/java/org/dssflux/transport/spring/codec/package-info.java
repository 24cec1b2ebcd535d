/** Records as HTTP bodies in WebFlux. */
@NullMarked
package org.dssflux.transport.spring.codec;

import org.jspecify.annotations.NullMarked;
