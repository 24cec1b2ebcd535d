/**
 * The immutable values that DSS carries. Unsigned fields use the next wider Java type; 64-bit ones
 * keep their bits in a {@code long}.
 */
@NullMarked
package org.dssflux.codec.value;

import org.jspecify.annotations.NullMarked;
