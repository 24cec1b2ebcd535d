package org.dssflux.transport.session;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dssflux.codec.frame.Topic;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * A handler, bound to its peer.
 *
 * @param reply null if the handler only takes values
 * @param hasOneReply whether it answers at most once
 */
public record Route<Q, R>(
        Topic<Q> topic,
        @Nullable Topic<R> reply,
        boolean hasOneReply,
        Function<Inbox<Q>, ? extends Publisher<R>> handler) {
    /** Returns the outbox in which the handler's replies and its result are to appear. */
    Outbox<?> newOutbox(Session session, Account account) {
        Topic<?> sent = reply != null ? reply : topic;
        return new Outbox<>(session, sent, account, session.environment.handlers);
    }

    /** Starts the handler between an inbox and an outbox from {@link #newOutbox}. */
    @SuppressWarnings("unchecked") // The outbox is of the replies' topic, or else gets no value.
    void start(Session session, Inbox<Q> inbox, Outbox<?> outbox) {
        inbox.onLateFault(outbox::fail);
        Supplier<Publisher<R>> work = () -> Objects.requireNonNull(handler.apply(inbox), "the handler returned null");
        if (reply == null) {
            ((Outbox<R>) outbox).startHandler(() -> Flux.from(work.get()).ignoreElements(), inbox, null);
        } else {
            ((Outbox<R>) outbox).startHandler(work, inbox, new Admission(session, this));
        }
    }
}
