/** Keeps a user's operators apart from those of the ORTE client and the registry. Not exported. */
@NullMarked
package org.dssflux.transport.orte.guard;

import org.jspecify.annotations.NullMarked;
