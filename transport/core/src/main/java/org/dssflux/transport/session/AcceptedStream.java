package org.dssflux.transport.session;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.session.Signal.Fault;
import org.dssflux.transport.session.Signal.Shape;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** A stream that the peer has opened. It is remembered, with its result, until the peer closes it. */
final class AcceptedStream extends Stream {
    private final Claim place;
    private final boolean hasReplies;

    /** A result of our own making, in place of the handler's. */
    private @Nullable Fault verdict;

    /** The deadline until its timer is started, which a request that is answered in its first turn never needs. */
    private long deadlineMillis;

    private Disposable timer = Disposables.disposed();

    private AcceptedStream(
            StreamTable table, Signal.Open open, Claim place, Outbox<?> replies, @Nullable Inbox<?> inbox) {
        super(table, open.stream(), open.extras().isShort(), StreamState.OPEN, replies, inbox);
        this.place = place;
        this.deadlineMillis = open.deadlineMillis();
        this.hasReplies = inbox != null && open.reply().isPresent();
    }

    /** Returns the stream for an OPEN, with its handler on the way to starting. One that is refused has its result already. */
    static AcceptedStream of(StreamTable table, Signal.Open open) {
        StreamSession session = table.session;
        Route<?, ?> route = open.tag() == Topic.RESERVED_TAG ? null : session.route(open.tag());
        boolean isShort = open.extras().isShort() || (route != null && route.kind() == Route.Kind.ONE_REPLY);
        Account account = session.account(isShort);
        Claim place = session.places(isShort).claim();
        Fault refusal = refusal(session, open, route);
        // Only a peer that cannot take its bytes back needs room for its first window.
        boolean hasWindow = session.has(Feature.FALLING_WINDOWS) || account.hasRoom(0, account.smallUse);
        long placeBytes =
                Environment.PLACE_BYTES + Environment.bytesOf(open.extras().headers());
        if (refusal == null && !(hasWindow && place.tryRaise(placeBytes, account.smallUse))) {
            refusal = Faults.fault(Reason.BUSY, session.environment.describeNoRoom("another stream"), false);
        }
        if (refusal == null) {
            return handled(table, open, place, Objects.requireNonNull(route), account);
        }
        Claim remembered = session.refusals.claim();
        if (!remembered.tryRaise(Environment.PLACE_BYTES, Use.REQUEST)) {
            throw new PeerException(PeerException.Reason.BUSY, "too many refused streams are open at once");
        }
        AcceptedStream stream =
                new AcceptedStream(table, open, remembered, new Outbox<>(session, Topic.frames(), account), null);
        stream.verdict = refusal;
        stream.state = StreamState.STOPPED;
        stream.out.cutShort();
        return stream;
    }

    private static @Nullable Fault refusal(Session session, Signal.Open open, @Nullable Route<?, ?> route) {
        if (session.isClosing()) {
            return Faults.fault(Reason.CLOSED, session.ends.local() + " is shutting down", false);
        }
        if (route == null) {
            session.countUnhandled(open.tag());
            return Faults.fault(Reason.UNKNOWN_TOPIC, bothSides(session, open, "has no handler there"), false);
        }
        Shape shape = Schemas.shapeOf(route.topic());
        Optional<Shape> reply = Optional.ofNullable(route.reply()).map(Schemas::shapeOf);
        boolean agrees = Schemas.agree(shape, open.shape())
                && reply.isPresent() == open.reply().isPresent()
                && (reply.isEmpty() || Schemas.agree(reply.get(), open.reply().get()));
        return agrees
                ? null
                : Faults.fault(
                        Reason.TOPIC_MISMATCH,
                        bothSides(session, open, "expects " + Schemas.describe(shape, reply)),
                        false);
    }

    private static String bothSides(Session session, Signal.Open open, String ours) {
        return session.ends.remote() + " sends " + Schemas.describe(open.shape(), open.reply()) + " on tag "
                + Integer.toUnsignedString(open.tag()) + ", but " + session.ends.local() + " " + ours;
    }

    @SuppressWarnings("unchecked") // The topic of any tag is a topic of frames.
    private static <Q> AcceptedStream handled(
            StreamTable table, Signal.Open open, Claim place, Route<Q, ?> route, Account account) {
        StreamSession session = table.session;
        Topic<Q> topic = route.topic().isAnyTag() ? (Topic<Q>) Topic.frames(open.tag()) : route.topic();
        Inbox<Q> inbox = new Inbox<>(session, topic, account);
        AcceptedStream stream = new AcceptedStream(table, open, place, route.newOutbox(session, account), inbox);
        inbox.setHeaders(open.extras().headers());
        if (open.extras().asksFirst()) {
            stream.in.oweCredit();
        }
        inbox.onChange(stream::onChange);
        stream.out.outbox.onChange(stream::onChange);

        open.extras()
                .whole()
                .ifPresent(
                        whole -> stream.onEnd(new Signal.End(open.stream(), whole.size(), Optional.empty(), 0, whole)));
        route.start(session, inbox, stream.out.outbox);
        return stream;
    }

    @Override
    void write(FrameWriter writer, int most, long linkWindow) {
        Inbox<?> inbox = in.inbox;
        // Read first: the credit that goes before a result must have the final counts.
        boolean hasResult = out.isFinal() && (inbox == null || inbox.isSettled());
        out.write(writer, hasResult && out.restFitsInSignal() ? 0 : most, linkWindow);
        Optional<Fault> fault =
                !hasResult ? Optional.empty() : verdict != null ? Optional.of(verdict) : sourceFault("handler");
        // A caller that has sent all of a small request gains nothing by credit, and sees the counts only in an error.
        if (!(hasReplies && in.isEnded() && in.received() <= Use.SMALL_BYTES) || fault.isPresent()) {
            in.write(writer);
        }
        if (hasResult && out.owesEnd() && out.restFitsInSignal()) {
            timer.dispose();
            writer.signal(new Signal.End(id, out.length(), fault, inbox == null ? 0 : inbox.taken(), out.end()));
            table.session.onResultWritten();
        }
    }

    @Override
    void onEnd(Signal.End end) {
        Inbox<?> inbox = in.inbox;
        if (in.onEnd(end.length(), end.last()) && inbox != null) {
            inbox.end(end.fault()
                    .map(fault -> Faults.failureOf(fault, inbox.subject, inbox.progress()))
                    .orElse(null));
        }
    }

    private void expire() {
        if (!out.outbox.isEnded() && state == StreamState.OPEN) {
            verdict = Faults.fault(Reason.DEADLINE, "the deadline has passed", true);
            stop(
                    StreamState.STOPPED,
                    inbox -> inbox.subject.failure(
                            Reason.DEADLINE, "the caller's deadline has passed", true, inbox.progress()));
        }
    }

    void onClose() {
        table.remove(this);
        table.session.checkIdleSoon();
        stop(
                StreamState.CLOSED,
                inbox -> inbox.subject.failure(Reason.CANCELLED, "the sender has cancelled", true, inbox.progress()));
    }

    @Override
    void onUnlisted() {
        onClose();
    }

    @Override
    void onSessionEnded(PeerException cause, boolean drain) {
        Function<Inbox<?>, Throwable> lost = inbox -> inbox.subject.lost(cause, true, inbox.progress());
        Inbox<?> inbox = in.inbox;
        if (!drain || hasReplies || inbox == null || state != StreamState.OPEN || out.outbox.isEnded()) {
            stop(StreamState.CLOSED, lost);
            return;
        }
        state = StreamState.DRAINING;
        timer.dispose();
        inbox.end(lost.apply(inbox));
        // A handler that never takes the rest must not keep its memory.
        timer = table.session.schedule(
                table.session.environment.limits.resumeTimeout(), () -> stop(StreamState.CLOSED, lost));
    }

    /** Fails the handler's values first, so that it cannot mistake this for their end, and then cancels it. */
    private void stop(StreamState next, Function<Inbox<?>, Throwable> error) {
        state = next;
        timer.dispose();
        Inbox<?> inbox = in.inbox;
        if (inbox != null) {
            inbox.abort(() -> error.apply(inbox));
        }
        if (next == StreamState.CLOSED) {
            out.outbox.queue.close();
        }
        onChange();
    }

    private void onChange() {
        Inbox<?> inbox = in.inbox;
        boolean isSettled = inbox == null || inbox.isSettled();
        if (state == StreamState.OPEN && deadlineMillis > 0 && !out.outbox.isEnded()) {
            // The caller says so too, but not while the connection is down.
            timer = table.session.schedule(Duration.ofMillis(deadlineMillis), this::expire);
            deadlineMillis = 0;
        }
        if (state == StreamState.OPEN && in.hasOverflowed()) {
            verdict = Faults.fault(Reason.BUSY, table.session.environment.describeNoRoom("the values that wait"), true);
            state = StreamState.STOPPED;
        }
        if (out.outbox.isEnded()) {
            // A failure is logged at once, also if there is no connection to report it on.
            sourceFault("handler");
            state = state == StreamState.DRAINING ? StreamState.CLOSED : state;
            if (inbox != null) {
                inbox.abort(() ->
                        inbox.subject.failure(Reason.CANCELLED, "the handler has finished", true, inbox.progress()));
            }
        }
        if ((state == StreamState.STOPPED || state == StreamState.CLOSED) && (isSettled || !out.outbox.isStarted())) {
            out.cutShort();
        }
        if (isSettled) {
            in.release();
        }
        if (state == StreamState.CLOSED && isSettled) {
            timer.dispose();
            place.release();
        }
        checkRoom();
        wake();
    }
}
