/** Frames: the 64-byte header, topics and options. */
@NullMarked
package org.dssflux.codec.frame;

import org.jspecify.annotations.NullMarked;
