/**
 * MPI's datatypes and their portable form, external32.
 *
 * <p>Describe where the data lies with a {@link org.dssflux.codec.datatype.Datatype}, and wrap the
 * bytes in a {@link org.dssflux.codec.datatype.Memory}. Then convert it in one call with {@link
 * org.dssflux.codec.datatype.External32}, piece by piece with a {@link
 * org.dssflux.codec.datatype.Convertor}, or as a stream with {@link
 * org.dssflux.codec.datatype.DatatypeFlux}. Memory always has the layout of C on x86-64 Linux.
 */
@NullMarked
package org.dssflux.codec.datatype;

import org.jspecify.annotations.NullMarked;
