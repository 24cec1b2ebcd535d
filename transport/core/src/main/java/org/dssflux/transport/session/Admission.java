package org.dssflux.transport.session;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import reactor.core.Disposable;
import reactor.core.Disposables;

/**
 * Holds one handler back until its first reply would have room, and keeps that room for a while. That is what bounds the
 * handlers that run for a peer: many with small replies, and few with large ones.
 */
final class Admission {
    private enum State {
        NEW,
        WAITING,
        /** It may start without room, to see whether the forecast is right. */
        ON_TRIAL,
        /** It has started, and room is kept for its reply. */
        RUNNING_WITH_ROOM,
        RUNNING,
        DONE
    }

    /**
     * What is assumed of handlers beyond as many as have been seen to run at once and answer with little. Replies that
     * outgrow it may all come in one turn, and must then fit the bound on those that wait unpacked.
     */
    private static final long FIRST_GUESS_BYTES = 1024 * 1024;

    private static final int HANDLERS_WITHOUT_GUESS = 8;

    /** A handler that takes longer may be waiting for another that has not started. */
    private static final Duration GUESS_KEPT = Duration.ofSeconds(2);

    private static final Duration KNOWN_ROOM_KEPT = Duration.ofSeconds(10);

    /** A small reply among so many unanswered handlers lets this many times as many start. */
    private static final int PROOF_FACTOR = 4;

    /** By how much the guess falls whenever handlers have taken that long. */
    private static final int GUESS_DIVISOR = 16;

    /** What one peer's calls on a tag have shown. Its lock also guards their admissions. */
    static final class History {
        private final Set<Admission> yielding = new LinkedHashSet<>();
        private int unanswered;
        private int provenAtOnce;
        private long replyBytes = Forecast.UNKNOWN;
        private long guessBytes = FIRST_GUESS_BYTES;
    }

    private final Session session;
    private final Forecast forecast;
    private final History history;
    private final boolean answersSoon;
    private final Claim unpackedReply;
    private volatile Runnable wake = () -> {};
    private State state = State.NEW;
    private boolean isTrial;
    private long ticket;
    private long expected;
    private Disposable timer = Disposables.disposed();

    Admission(Session session, int handlersTag, boolean answersSoon) {
        this.session = session;
        this.forecast = session.environment.forecast(handlersTag);
        this.history = session.historyOf(handlersTag);
        this.answersSoon = answersSoon;
        this.unpackedReply = session.unpackedReplies.claim();
    }

    /** Sets what to call when {@link #expectedBytes} or {@link #keepsRoom} may have another answer. */
    void onChange(Runnable listener) {
        wake = listener;
    }

    /** Returns the room that the first reply should have before the handler starts, or is asked for it. */
    long expectedBytes() {
        synchronized (history) {
            boolean guesses =
                    answersSoon && !hasStarted() && history.unanswered >= history.provenAtOnce + HANDLERS_WITHOUT_GUESS;
            long guess = guesses ? Math.min(history.guessBytes, session.environment.data.total / Use.PARTS) : 0;
            expected = isTrial ? 0 : Math.max(knownBytes(), guess);
            return expected;
        }
    }

    private long knownBytes() {
        return history.replyBytes != Forecast.UNKNOWN ? history.replyBytes : forecast.replyBytes();
    }

    private boolean hasStarted() {
        return state == State.RUNNING_WITH_ROOM || state == State.RUNNING;
    }

    /** Tells whether others of the peer's handlers are running, whose replies come first. It is woken when none is. */
    boolean yieldsToRunning() {
        synchronized (history) {
            boolean yields = answersSoon && history.unanswered > 0;
            if (yields) {
                history.yielding.add(this);
            }
            return yields;
        }
    }

    void onWaiting() {
        synchronized (history) {
            if (state == State.NEW) {
                state = State.WAITING;
                ticket = forecast.enter(this);
            }
        }
    }

    void startOnTrial() {
        synchronized (history) {
            if (state == State.WAITING) {
                state = State.ON_TRIAL;
                isTrial = true;
            }
        }
        wake.run();
    }

    void onStarted() {
        synchronized (history) {
            leaveLine();
            history.unanswered++;
            state = answersSoon && expected > Use.SMALL_BYTES ? State.RUNNING_WITH_ROOM : State.RUNNING;
            if (state == State.RUNNING_WITH_ROOM) {
                long nextGuess = Math.min(history.guessBytes, expected) / GUESS_DIVISOR;
                timer = session.schedule(
                        knownBytes() > Use.SMALL_BYTES ? KNOWN_ROOM_KEPT : GUESS_KEPT, () -> onSlow(nextGuess));
            }
        }
    }

    boolean keepsRoom() {
        synchronized (history) {
            return state == State.RUNNING_WITH_ROOM;
        }
    }

    private void onSlow(long nextGuess) {
        synchronized (history) {
            state = state == State.RUNNING_WITH_ROOM ? State.RUNNING : state;
            history.guessBytes = nextGuess;
        }
        wake.run();
    }

    /** The first reply has been measured. Returns false if it has no room, and cannot even be kept until it has. */
    boolean onReply(long bytes, boolean isPacked) {
        forecast.onReply(bytes);
        synchronized (history) {
            history.replyBytes = bytes;
            if (bytes > Use.SMALL_BYTES) {
                history.provenAtOnce = 0;
                history.guessBytes = FIRST_GUESS_BYTES;
            } else {
                history.provenAtOnce = Math.max(history.provenAtOnce, PROOF_FACTOR * history.unanswered);
            }
        }
        return isPacked || !answersSoon || unpackedReply.tryRaiseOrOverdraw(bytes, Use.AWAITED);
    }

    /** The first reply has been packed or dropped, or with 0 bytes, there is none. */
    void end(long bytes) {
        unpackedReply.release();
        boolean hasPassedTrial;
        List<Admission> next = List.of();
        synchronized (history) {
            leaveLine();
            history.unanswered -= hasStarted() ? 1 : 0;
            state = State.DONE;
            timer.dispose();
            hasPassedTrial = isTrial && bytes <= Use.SMALL_BYTES;
            if (history.unanswered == 0 && !history.yielding.isEmpty()) {
                next = List.copyOf(history.yielding);
                history.yielding.clear();
            }
        }
        next.forEach(other -> other.wake.run());
        if (hasPassedTrial) {
            forecast.onTrialPassed();
        }
    }

    private void leaveLine() {
        if (!history.yielding.isEmpty()) {
            history.yielding.remove(this);
        }
        if (state == State.WAITING) {
            forecast.leave(ticket);
        }
    }
}
