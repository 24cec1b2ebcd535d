package org.dssflux.transport.session;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The streams that this side is done with, and has not said so. Most ride on the next OPEN. */
final class Closes {
    /** How long a CLOSE waits for something to ride on. */
    private static final Duration PATIENCE = Duration.ofMillis(50);

    /** An OPEN with as many, two long schemas and a small request still fits a signal. */
    private static final int MOST_RIDING = 256;

    private final StreamSession session;
    private final List<Integer> streams = new ArrayList<>();
    private boolean due;
    private boolean timed;

    Closes(StreamSession session) {
        this.session = session;
    }

    void add(int stream, boolean atOnce) {
        streams.add(stream);
        if (atOnce || streams.size() >= MOST_RIDING || !session.has(Feature.SHORT_CALLS)) {
            hurry();
        } else if (!timed) {
            timed = true;
            session.schedule(PATIENCE, () -> {
                timed = false;
                hurry();
            });
        }
    }

    private void hurry() {
        if (!streams.isEmpty()) {
            due = true;
            session.writeSoon();
        }
    }

    /** Tells whether they must be written before anything else. */
    boolean areDue() {
        return due;
    }

    List<Integer> take() {
        List<Integer> taken = List.copyOf(streams);
        streams.clear();
        due = false;
        return taken;
    }

    void write(FrameWriter writer) {
        take().forEach(stream -> writer.signal(new Signal.Close(stream)));
    }
}
