package org.dssflux.transport.session;

import java.util.Optional;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Limits;

/** A message of the stream protocol. {@code docs/protocol.md} defines each. */
public sealed interface Signal {
    /** The protocol's version. */
    int VERSION = 1;

    /** What each side must know of the other. */
    record Terms(int version, long instance, int maxStreams, long silenceMillis) {
        /** Returns our own terms. {@code instance} tells this run of the process from others with its name. */
        public static Terms of(long instance, Limits limits) {
            return new Terms(
                    VERSION,
                    instance,
                    limits.maxStreams(),
                    limits.silenceTimeout().toMillis());
        }

        /** Refuses numbers that would stop everything. */
        public Terms {
            if (version < 1 || maxStreams < 1 || silenceMillis < 1) {
                throw new IllegalArgumentException("a version and limits must be positive");
            }
        }
    }

    /** What one direction of a stream carries. */
    record Shape(boolean described, String schema) {}

    /** Why a direction of a stream has failed. */
    record Fault(int reason, int code, String message, boolean mayHaveRun) {}

    /** The dialler's first signal. */
    record Hello(Terms terms, Bytes token, long attempt, boolean resuming) implements Signal {
        /** Leaves the token out. */
        @Override
        public String toString() {
            return "Hello[" + terms + "]";
        }
    }

    /** The session is accepted. */
    record Welcome(Terms terms) implements Signal {}

    /** The session is refused, or over. */
    record Goodbye(int reason, String message) implements Signal {}

    /** A stream that this side knows, and how much of it has arrived. */
    record Resume(int stream, long received) implements Signal {}

    /** The list of known streams is complete. */
    record Resumed() implements Signal {}

    /** A new stream. */
    record Open(int stream, int tag, Shape shape, Optional<Shape> reply, long deadlineMillis) implements Signal {}

    /** The receiver's state. */
    record Credit(int stream, long consumed, int window, long delivered, long confirmed, boolean stopped)
            implements Signal {}

    /** The sender's state. */
    record Status(int stream, long dropped, boolean blocked) implements Signal {}

    /** A direction's end. From the side that accepted the stream it is the result, and {@code taken} counts. */
    record End(int stream, long length, Optional<Fault> fault, long taken) implements Signal {}

    /** The opener is done with the stream, or cancels it. */
    record Close(int stream) implements Signal {}

    /** A heartbeat, or a question whether the peer lives. */
    record Ping(boolean wantsAnswer) implements Signal {}

    /** The answer to that question. */
    record Pong() implements Signal {}
}
