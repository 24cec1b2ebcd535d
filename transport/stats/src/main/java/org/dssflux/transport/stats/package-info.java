/** An agent that sends a host's reports as a feed, a collector that takes those of many hosts, and a reader of its recordings. */
@NullMarked
package org.dssflux.transport.stats;

import org.jspecify.annotations.NullMarked;
