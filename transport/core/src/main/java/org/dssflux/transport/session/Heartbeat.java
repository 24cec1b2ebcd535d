package org.dssflux.transport.session;

import java.time.Duration;
import org.dssflux.transport.PeerException;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Keeps one connection from falling silent, and notices when its peer has. It lives on the strand. */
final class Heartbeat {
    private static final int BEATS_PER_TIMEOUT = 4;
    private static final long MIN_BEAT_MILLIS = 10;

    private enum Ping {
        NONE,
        BEAT,
        QUESTION
    }

    private final StreamSession session;
    private final Duration beat;
    private final Runnable onBeat;
    private final Sinks.Many<Boolean> pongs = Sinks.many().multicast().directBestEffort();
    private Disposable timer = Disposables.disposed();
    private Duration silence = Duration.ZERO;
    private Ping due = Ping.NONE;
    private boolean pongDue;
    private boolean wroteSinceBeat;

    Heartbeat(StreamSession session, long peerSilenceMillis, Runnable onBeat) {
        this.session = session;
        this.onBeat = onBeat;
        long shorter = Math.min(
                peerSilenceMillis, session.environment.limits.silenceTimeout().toMillis());
        this.beat = Duration.ofMillis(Math.max(MIN_BEAT_MILLIS, shorter / BEATS_PER_TIMEOUT));
    }

    void start() {
        timer = session.schedule(beat, this::beat);
    }

    /** Silence is counted in beats, so a pause of our own process is not taken for the peer's. */
    private void beat() {
        Duration timeout = session.environment.limits.silenceTimeout();
        if (silence.compareTo(timeout) >= 0) {
            session.onConnectionLost(
                    new PeerException(PeerException.Reason.SILENT, "nothing came for " + timeout.toMillis() + " ms"));
            return;
        }
        silence = silence.plus(beat);
        due = due == Ping.NONE && !wroteSinceBeat ? Ping.BEAT : due;
        wroteSinceBeat = false;
        onBeat.run();
        session.writeSoon();
        start();
    }

    /** Emits true when the peer answers, and completes if the connection ends first. */
    Mono<Boolean> ask() {
        due = Ping.QUESTION;
        session.writeSoon();
        return pongs.asFlux().next();
    }

    void onRead() {
        silence = Duration.ZERO;
    }

    void onWritten() {
        wroteSinceBeat = true;
    }

    void onPing(Signal.Ping ping) {
        pongDue |= ping.wantsAnswer();
        session.writeSoon();
    }

    void onPong() {
        pongs.tryEmitNext(true);
    }

    void write(FrameWriter writer) {
        if (due != Ping.NONE) {
            writer.signal(new Signal.Ping(due == Ping.QUESTION));
        }
        if (pongDue) {
            writer.signal(new Signal.Pong());
        }
        due = Ping.NONE;
        pongDue = false;
    }

    void stop() {
        timer.dispose();
        pongs.tryEmitComplete();
    }
}
