/** Not API. What the packer and the unpack machine see of the private parts of {@code buffer} and {@code frame}. */
@NullMarked
package org.dssflux.codec.bridge;

import org.jspecify.annotations.NullMarked;
