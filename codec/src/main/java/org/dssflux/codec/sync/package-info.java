/** Frames for code that has its own loop and no {@code Flux}. */
@NullMarked
package org.dssflux.codec.sync;

import org.jspecify.annotations.NullMarked;
