/** The log on disk: its entries, its one writer and its readers. It knows bytes, not values. Not exported. */
@NullMarked
package org.dssflux.transport.log;

import org.jspecify.annotations.NullMarked;
