/** A Kafka {@code Serde} for any codec, a feed store that writes to a topic, and a reader of that topic. */
@NullMarked
package org.dssflux.transport.kafka;

import org.jspecify.annotations.NullMarked;
