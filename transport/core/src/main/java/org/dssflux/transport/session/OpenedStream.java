package org.dssflux.transport.session;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.jspecify.annotations.Nullable;

/** A stream that this side has opened. It stays in the table until its CLOSE is written. */
final class OpenedStream extends Stream {
    private final Call call;
    private final long expiresAt;
    private boolean announced;
    private boolean peerKnows;
    private boolean stopped;

    /** Whether the source had ended by itself when the receiver stopped. */
    private boolean sourceEnded;

    private boolean finished;
    private long delivered;
    private long confirmed;
    private Progress reported = Progress.NONE;

    OpenedStream(StreamTable table, int id, Call call) {
        super(table, id, call.outgoing, call.replies);
        this.call = call;
        this.expiresAt = call.deadline == null ? 0 : nowMillis() + TimeUnit.MILLISECONDS.convert(call.deadline);
    }

    /** Starts the deadline, which also runs while the stream waits for a place. */
    void arm() {
        call.cancel = this::finish;
        call.onRoom = this::wake;
        Duration limit = call.deadline;
        if (limit != null) {
            deadline = table.session.schedule(limit, () -> {
                StreamException expired = Faults.failure(
                        Reason.DEADLINE, "no result within " + limit.toMillis() + " ms", announced, progress());
                Objects.requireNonNull(call.replies).abort(() -> expired);
                finish();
            });
        }
    }

    void start() {
        out.source.start(call.context, () -> {
            report();
            wake();
        });
        wake();
    }

    @Override
    boolean isAnnounced() {
        return announced;
    }

    @Override
    int write(FrameWriter writer) {
        if (finished) {
            writer.signal(new Signal.Close(id));
            table.remove(this);
            return 0;
        }
        if (!announced) {
            announced = true;
            long millisLeft = call.deadline == null ? 0 : Math.max(1, expiresAt - nowMillis());
            Topic<?> topic = call.outgoing.topic;
            writer.signal(new Signal.Open(
                    id,
                    topic.tag(),
                    Schemas.shapeOf(topic),
                    Optional.ofNullable(call.replyTopic).map(Schemas::shapeOf),
                    millisLeft));
        }
        in.writeCredit(writer);
        if (stopped) {
            return 0;
        }
        int length = out.write(writer);
        if (out.isComplete() && !endWritten) {
            endWritten = true;
            writer.signal(new Signal.End(id, out.length(), sourceFault("source"), 0));
        }
        return length;
    }

    @Override
    void onCredit(Signal.Credit credit) {
        peerKnows = true;
        if (finished) {
            return;
        }
        if (credit.delivered() < delivered
                || credit.confirmed() < confirmed
                || credit.confirmed() > credit.delivered()) {
            throw Faults.violation("expected counts from " + delivered + " delivered and " + confirmed
                    + " confirmed on, with no more confirmed than delivered, found " + credit);
        }
        super.onCredit(credit);
        delivered = credit.delivered();
        confirmed = credit.confirmed();
        if (credit.stopped() && !stopped) {
            stopped = true;
            sourceEnded = out.source.isDrained();
            out.cutShort();
        }
        report();
    }

    @Override
    void onEnd(Signal.End end) {
        peerKnows = true;
        in.onEnd(end.length());
        out.source.setTaken(end.taken());
        if (!finished) {
            conclude(resultOf(end));
        }
    }

    private @Nullable Throwable resultOf(Signal.End end) {
        Throwable sourceError = out.source.error();
        if (sourceError != null) {
            return Outgoing.forSender(sourceError, progress());
        }
        if (end.fault().isPresent()) {
            return Faults.failureOf(end.fault().get(), progress());
        }
        boolean allTaken = (stopped ? sourceEnded : out.source.isDrained()) && end.taken() == out.length();
        // In an exchange the replies are the result, and their end may well come before the requests'.
        return allTaken || call.replies != null
                ? null
                : Faults.failure(Reason.CANCELLED, "the handler finished before the last value", true, progress());
    }

    @Override
    void onUnlisted() {
        if (finished) {
            table.remove(this);
        } else if (peerKnows || in.received() > 0) {
            throw Faults.violation("the peer has forgotten stream " + id);
        } else {
            announced = false;
            resumeAt(0);
        }
    }

    @Override
    void onSessionEnded(PeerException cause, boolean drain) {
        if (!finished) {
            conclude(Faults.lost(table.session.ends.remote(), cause, announced, progress()));
        }
    }

    private void conclude(@Nullable Throwable error) {
        call.observer.onProgress(progress());
        call.observer.onResult(error);
        finish();
    }

    private void finish() {
        if (finished) {
            return;
        }
        finished = true;
        deadline.dispose();
        out.release();
        if (announced) {
            wake();
        } else {
            table.remove(this);
        }
    }

    private void report() {
        Progress now = progress();
        if (!finished && !now.equals(reported)) {
            reported = now;
            call.observer.onProgress(now);
        }
    }

    private Progress progress() {
        return out.source.progress(delivered, confirmed);
    }

    private long nowMillis() {
        return table.session.environment.nanos() / 1_000_000;
    }
}
