/** Certificates and keys in files. Not exported. */
@NullMarked
package org.dssflux.transport.pem;

import org.jspecify.annotations.NullMarked;
