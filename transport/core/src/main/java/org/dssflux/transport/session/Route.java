package org.dssflux.transport.session;

import java.util.function.Function;
import org.dssflux.codec.frame.Topic;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/**
 * A handler, bound to its peer.
 *
 * @param reply null if the handler only takes values
 */
public record Route<Q, R>(
        Topic<Q> topic, @Nullable Topic<R> reply, Function<Inbox<Q>, ? extends Publisher<R>> handler) {}
