package org.dssflux.transport.session;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.session.Signal.Fault;
import org.dssflux.transport.session.Signal.Shape;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;

/** A stream that the peer has opened. It is remembered, with its result, until the peer closes it. */
final class AcceptedStream extends Stream {
    private final boolean hasReplies;

    /** A result of our own making, in place of the handler's. */
    private @Nullable Fault verdict;

    private boolean stopping;

    private AcceptedStream(StreamTable table, int id, Outgoing replies, @Nullable Inbox<?> inbox, boolean hasReplies) {
        super(table, id, replies, inbox);
        this.hasReplies = hasReplies;
    }

    /** Returns the stream for an OPEN. One that is refused has its result already. */
    static AcceptedStream of(StreamTable table, Signal.Open open) {
        Session session = table.session;

        Route<?, ?> route = open.tag() == Topic.RESERVED_TAG ? null : session.route(open.tag());
        if (session.isClosing()) {
            return refused(table, open, Reason.CLOSED, session.ends.local() + " is shutting down");
        }

        if (route == null) {
            session.countUnhandled(open.tag());
            return refused(table, open, Reason.UNKNOWN_TOPIC, bothSides(session, open, "has no handler there"));
        }
        Shape shape = Schemas.shapeOf(route.topic());
        Optional<Shape> reply = Optional.ofNullable(route.reply()).map(Schemas::shapeOf);
        if (!Schemas.agree(shape, open.shape())
                || reply.isPresent() != open.reply().isPresent()
                || (reply.isPresent()
                        && !Schemas.agree(reply.get(), open.reply().get()))) {
            return refused(
                    table,
                    open,
                    Reason.TOPIC_MISMATCH,
                    bothSides(session, open, "expects " + Schemas.describe(shape, reply)));
        }
        Budget budget = session.environment.budget();
        Budget.Account account = budget.reserve();
        return account == null
                ? refused(table, open, Reason.BUSY, budget.describeExhausted())
                : handled(table, open, route, account);
    }

    private static String bothSides(Session session, Signal.Open open, String ours) {
        return session.ends.remote() + " sends " + Schemas.describe(open.shape(), open.reply()) + " on tag "
                + Integer.toUnsignedString(open.tag()) + ", but " + session.ends.local() + " " + ours;
    }

    private static AcceptedStream refused(StreamTable table, Signal.Open open, Reason reason, String message) {
        Outgoing nothing = Outgoing.after(table.session, Topic.frames(), Flux.empty());
        AcceptedStream stream = new AcceptedStream(table, open.stream(), nothing, null, false);
        stream.verdict = Faults.fault(reason, message, false);
        stream.out.cutShort();
        return stream;
    }

    @SuppressWarnings("unchecked") // The topic of any tag is a topic of frames.
    private static <Q, R> AcceptedStream handled(
            StreamTable table, Signal.Open open, Route<Q, R> route, Budget.Account account) {
        Session session = table.session;
        Topic<Q> topic = route.topic().isAnyTag() ? (Topic<Q>) Topic.frames(open.tag()) : route.topic();
        Inbox<Q> inbox = new Inbox<>(session, topic, account);
        Flux<R> work = session.run(route, inbox);
        Topic<R> reply = route.reply();
        Outgoing replies =
                reply == null ? Outgoing.after(session, topic, work) : Outgoing.of(session, reply, work, null);
        AcceptedStream stream = new AcceptedStream(table, open.stream(), replies, inbox, reply != null);
        inbox.onChange(stream::onInboxChanged);
        inbox.onLateFault(replies::fail);
        if (open.deadlineMillis() > 0) {
            // The caller says so too, but not while the connection is down.
            stream.deadline = session.schedule(Duration.ofMillis(open.deadlineMillis()), stream::expire);
        }
        return stream;
    }

    void start() {
        if (in.inbox != null) {
            out.source.start(Context.empty(), () -> {
                // A failure is logged at once, also if there is no connection to report it on.
                sourceFault("handler");
                wake();
            });
        }
        wake();
    }

    @Override
    int write(FrameWriter writer) {
        int length = out.write(writer);
        Inbox<?> inbox = in.inbox;
        // Read first: the credit that goes before a result must have the final counts.
        boolean hasResult = out.isComplete() && (inbox == null || inbox.isSettled());
        // A caller that has sent everything needs no more credit, and sees the counts only in an error.
        if (!(hasReplies && in.isEnded()) || (hasResult && (verdict != null || out.source.error() != null))) {
            in.writeCredit(writer);
        }
        if (hasResult && !endWritten) {
            endWritten = true;
            deadline.dispose();
            Optional<Fault> fault = Optional.ofNullable(verdict).or(() -> sourceFault("handler"));
            writer.signal(new Signal.End(id, out.length(), fault, inbox == null ? 0 : inbox.taken()));
        }
        return length;
    }

    @Override
    void onEnd(Signal.End end) {
        in.onEnd(end.length());
        Inbox<?> inbox = in.inbox;
        if (inbox != null) {
            inbox.end(end.fault()
                    .map(fault -> Faults.failureOf(fault, inbox.progress()))
                    .orElse(null));
        }
    }

    private void expire() {
        if (!out.source.isDrained()) {
            verdict = Faults.fault(Reason.DEADLINE, "the deadline has passed", true);
            stop(progress -> Faults.failure(Reason.DEADLINE, "the caller's deadline has passed", true, progress));
        }
    }

    void onClose() {
        table.remove(this);
        stop(progress -> Faults.failure(Reason.CANCELLED, "the sender has cancelled", true, progress));
    }

    @Override
    void onUnlisted() {
        onClose();
    }

    @Override
    void onSessionEnded(PeerException cause, boolean drain) {
        Session session = table.session;
        Function<Progress, Throwable> lost = progress -> Faults.lost(session.ends.remote(), cause, true, progress);
        Inbox<?> inbox = in.inbox;
        if (!drain || hasReplies || inbox == null || out.source.isDrained()) {
            stop(lost);
            return;
        }
        deadline.dispose();
        inbox.end(lost.apply(inbox.progress()));
        // A handler that never takes the rest must not keep its share of the budget.
        session.schedule(session.environment.limits().resumeTimeout(), () -> stop(lost));
    }

    /** Fails the handler's values first, so that it cannot mistake this for their end, and then cancels it. */
    private void stop(Function<Progress, Throwable> error) {
        stopping = true;
        deadline.dispose();
        Inbox<?> inbox = in.inbox;
        if (inbox != null) {
            inbox.abort(() -> error.apply(inbox.progress()));
        }
        onInboxChanged();
    }

    private void onInboxChanged() {
        if (stopping && (in.inbox == null || in.inbox.isSettled())) {
            if (present) {
                out.cutShort();
            } else {
                out.release();
            }
        }
        wake();
    }
}
