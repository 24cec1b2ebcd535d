/** One short program for each use of dssflux. */
@NullMarked
package org.dssflux.quickstart;

import org.jspecify.annotations.NullMarked;
