/** Records as HTTP bodies in WebFlux. */
@NullMarked
package org.dssflux.spring.codec;

import org.jspecify.annotations.NullMarked;
