/** The values that the transport's users pass and get back: addresses, limits, progress and failures. */
@NullMarked
package org.dssflux.transport;

import org.jspecify.annotations.NullMarked;
