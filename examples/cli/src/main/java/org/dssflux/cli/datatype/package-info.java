/** {@code dss datatype}: describes MPI datatypes, and converts files to and from external32. */
@NullMarked
package org.dssflux.cli.datatype;

import org.jspecify.annotations.NullMarked;
