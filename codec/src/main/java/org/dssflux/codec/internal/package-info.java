/** Not API. The packer and the resumable unpack machine, which the operators and the transport drive. */
@NullMarked
package org.dssflux.codec.internal;

import org.jspecify.annotations.NullMarked;
