/** The encoder and the decoder as Reactor operators, and helpers for files of frames. */
@NullMarked
package org.dssflux.codec.flux;

import org.jspecify.annotations.NullMarked;
