package org.dssflux.transport.oob;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.session.Inbox;
import org.dssflux.transport.session.Route;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** A builder's handlers, and which of them a peer's topic leads to. Immutable. */
final class HandlerTable {
    static final HandlerTable EMPTY = new HandlerTable(Map.of(), Map.of());

    /** A handler that is not bound to a peer yet. */
    record Handler<Q, R>(
            Topic<Q> topic,
            @Nullable Topic<R> reply,
            Route.Kind kind,
            BiFunction<Peer, ? super Inbox<Q>, ? extends Publisher<R>> body) {
        Route<Q, R> bind(Peer peer) {
            return peer.endpoint.settings.incoming.isEmpty()
                    ? new Route<>(topic, reply, kind, values -> body.apply(peer, values))
                    : new Route<>(
                            topic,
                            reply,
                            kind,
                            values -> IncomingCall.<R>intercept(peer, topic, values, () -> body.apply(peer, values)));
        }
    }

    /** Every handler is here, one that has only a name under the tag that follows from it. */
    private final Map<Integer, Handler<?, ?>> byTag;

    private final Map<String, Handler<?, ?>> byName;

    private HandlerTable(Map<Integer, Handler<?, ?>> byTag, Map<String, Handler<?, ?>> byName) {
        this.byTag = byTag;
        this.byName = byName;
    }

    HandlerTable with(Handler<?, ?> handler) {
        Topic<?> topic = handler.topic();
        Map<Integer, Handler<?, ?>> tags = new HashMap<>(byTag);
        Map<String, Handler<?, ?>> names = new HashMap<>(byName);
        Handler<?, ?> sameTag = tags.put(topic.tag(), handler);
        if (topic.name().isPresent() && names.put(topic.name().get(), handler) != null) {
            throw new IllegalArgumentException(topic + " has a handler already");
        }
        if (sameTag != null) {
            throw new IllegalArgumentException(
                    sameTag.topic().name().equals(topic.name())
                            ? topic + " has a handler already"
                            : topic + " has the same tag as " + sameTag.topic()
                                    + "; give one of them another with withTag");
        }
        return new HandlerTable(tags, names);
    }

    /** The names decide if both ends have one, and otherwise the tags, if both were given one. */
    @Nullable
    Route<?, ?> route(int tag, @Nullable String name, Peer peer) {
        Handler<?, ?> handler = name == null ? null : byName.get(name);
        if (handler == null) {
            Handler<?, ?> onTag = byTag.get(tag);
            boolean matches = onTag != null
                    && onTag.topic().hasTag()
                    && (name == null || onTag.topic().name().isEmpty());
            handler = matches ? onTag : byTag.get(Topic.frames().tag());
        }
        return handler == null ? null : handler.bind(peer);
    }
}
