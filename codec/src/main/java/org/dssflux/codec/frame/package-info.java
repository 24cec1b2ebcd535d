/** Frames, synchronously: the 64-byte header, topics, the packer and the resumable unpack machine. */
@NullMarked
package org.dssflux.codec.frame;

import org.jspecify.annotations.NullMarked;
