/** Feeds, which store each value exactly once through crashes of either end, and the log that they keep it in. */
@NullMarked
package org.dssflux.transport.feed;

import org.jspecify.annotations.NullMarked;
