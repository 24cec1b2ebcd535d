/** The root of dssflux's exceptions. */
@NullMarked
package org.dssflux.codec;

import org.jspecify.annotations.NullMarked;
