package org.dssflux.transport.session;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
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
        RUNNING,
        /** It has started, and has taken too long for its room to be kept. */
        SLOW,
        DONE
    }

    /** What the second and further handlers of a peer are assumed to answer, until one of them has. */
    private static final long FIRST_GUESS_BYTES = 512 * 1024;

    /** A handler that takes longer may be waiting for another that has not started. */
    private static final Duration ROOM_KEPT = Duration.ofMillis(500);

    /** By how much the guess falls whenever handlers have taken that long. */
    private static final int GUESS_DIVISOR = 16;

    /** What one peer's calls on a tag have shown. */
    static final class History {
        private final AtomicInteger unanswered = new AtomicInteger();
        private volatile long replyBytes = Forecast.UNKNOWN;
        private volatile long guessBytes = FIRST_GUESS_BYTES;
    }

    private final Session session;
    private final Forecast forecast;
    private final History history;
    private final boolean expectsOneReply;
    private Runnable wake = () -> {};
    private State state = State.NEW;
    private boolean hasStarted;
    private boolean isTrial;
    private long ticket;
    private long expected;
    private Disposable timer = Disposables.disposed();

    Admission(Session session, Route<?, ?> route) {
        this.session = session;
        this.forecast = session.environment.forecast(route.topic().tag());
        this.history = session.historyOf(route.topic().tag());
        this.expectsOneReply = route.hasOneReply();
    }

    /** Sets what to call when {@link #expectedBytes} or {@link #keepsRoom} may have another answer. */
    synchronized void onChange(Runnable listener) {
        wake = listener;
    }

    /** Returns the room that the first reply should have before the handler starts, or before that reply is packed. */
    synchronized long expectedBytes() {
        long own = history.replyBytes;
        long known = own != Forecast.UNKNOWN ? own : forecast.replyBytes();
        if (isTrial) {
            expected = 0;
        } else if (known != Forecast.UNKNOWN) {
            expected = known;
        } else {
            boolean guesses = expectsOneReply && !hasStarted && history.unanswered.get() > 0;
            expected = guesses ? Math.min(history.guessBytes, session.environment.data.total / Use.PARTS) : 0;
        }
        return expected;
    }

    synchronized void onWaiting() {
        if (state == State.NEW) {
            state = State.WAITING;
            ticket = forecast.enter(this);
        }
    }

    void startOnTrial() {
        Runnable listener;
        synchronized (this) {
            isTrial = state == State.WAITING;
            state = isTrial ? State.ON_TRIAL : state;
            listener = isTrial ? wake : () -> forecast.onTrialEnded(false);
        }
        listener.run();
    }

    synchronized void onStarted() {
        leaveLine();
        hasStarted = true;
        history.unanswered.incrementAndGet();
        state = expectsOneReply && expected > Use.SMALL_BYTES ? State.RUNNING : State.SLOW;
        if (state == State.RUNNING) {
            long guess = expected / GUESS_DIVISOR;
            timer = session.schedule(ROOM_KEPT, () -> onSlow(guess));
        }
    }

    synchronized boolean keepsRoom() {
        return state == State.RUNNING;
    }

    private void onSlow(long nextGuess) {
        Runnable listener;
        synchronized (this) {
            state = state == State.RUNNING ? State.SLOW : state;
            history.guessBytes = nextGuess;
            listener = wake;
        }
        listener.run();
    }

    /** The first reply has been measured, whether or not it has room. */
    void onReply(long bytes) {
        history.replyBytes = bytes;
        forecast.onReply(bytes);
    }

    /** The first reply has been packed, or with 0 bytes, there will be none. */
    void end(long bytes) {
        boolean wasTrial;
        synchronized (this) {
            leaveLine();
            state = State.DONE;
            timer.dispose();
            wasTrial = isTrial;
            if (hasStarted) {
                history.unanswered.decrementAndGet();
            }
        }
        if (wasTrial) {
            forecast.onTrialEnded(bytes <= Use.SMALL_BYTES);
        }
    }

    private void leaveLine() {
        if (state == State.WAITING) {
            forecast.leave(ticket);
        }
    }
}
