package org.dssflux.transport.session;

import java.util.function.Function;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.util.context.Context;

/**
 * A handler, bound to its peer.
 *
 * @param reply null if the handler only takes values
 */
public record Route<Q, R>(
        Topic<Q> topic, @Nullable Topic<R> reply, Kind kind, Function<Inbox<Q>, ? extends Publisher<R>> handler) {
    /** What a handler takes and gives. */
    public enum Kind {
        /** Users' code gets the stream of values itself. */
        STREAM,
        /** It gets the one request, and answers any number of times. */
        ONE_REQUEST,
        /** It gets the one request, and answers at most once. */
        ONE_REPLY
    }

    /** Returns the outbox in which the handler's replies and its result are to appear. */
    Outbox<?> newOutbox(Session session, Account account) {
        Topic<?> sent = reply != null ? reply : topic;
        return new Outbox<>(session, sent, account);
    }

    /** Starts the handler between an inbox and an outbox from {@link #newOutbox}. */
    @SuppressWarnings("unchecked") // The outbox is of the replies' topic, or else gets no value.
    void start(Session session, Inbox<Q> inbox, Outbox<?> outbox) {
        inbox.onLateFault(outbox::fail);
        Context context = inbox.headers().isEmpty() ? Context.empty() : Context.of(CallHeaders.class, inbox.headers());
        Scheduler scheduler = session.environment.handlers;
        Flux<R> work = Guard.defer(() -> handler.apply(inbox));
        Publisher<R> placed;
        if (scheduler != null) {
            // There it may block, in its subscription or in a request, so neither may happen in a turn.
            placed = work.subscribeOn(scheduler);
        } else if (kind == Kind.STREAM) {
            placed = work;
        } else {
            // The request is decoded and answered in the turn that admits it, before the next is admitted.
            placed = subscriber -> inbox.deliverAfter(() -> work.subscribe(subscriber));
        }
        if (reply == null) {

            ((Outbox<R>) outbox).startReplies(Flux.from(placed).ignoreElements(), null, context);
            return;
        }
        // Replies that may be long in coming would keep their room, and others out, for nothing.
        boolean answersSoon = kind == Kind.ONE_REPLY
                || (kind == Kind.ONE_REQUEST && (scheduler != null || inbox.account.smallUse == Use.REQUEST));
        ((Outbox<R>) outbox).startReplies(placed, new Admission(session, topic.tag(), answersSoon), context);
    }
}
