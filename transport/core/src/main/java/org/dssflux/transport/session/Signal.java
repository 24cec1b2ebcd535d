package org.dssflux.transport.session;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.Limits;
import org.jspecify.annotations.Nullable;

/** A message of the stream protocol. {@code docs/protocol.md} defines each. */
public sealed interface Signal {
    /** The protocol's version. */
    int VERSION = 1;

    /** What each side must know of the other. */
    record Terms(int version, long instance, int maxStreams, long silenceMillis, Set<Feature> features) {
        /** Returns our own terms. {@code instance} tells this run of the process from others with its name. */
        public static Terms of(long instance, Limits limits) {
            return new Terms(
                    VERSION,
                    instance,
                    limits.maxStreams(),
                    limits.silenceTimeout().toMillis(),
                    EnumSet.allOf(Feature.class));
        }

        /** Refuses numbers that would stop everything. */
        public Terms {
            if (version < 1 || maxStreams < 1 || silenceMillis < 1) {
                throw new IllegalArgumentException("a version and limits must be positive");
            }
        }

        Terms with(Set<Feature> listed) {
            return new Terms(version, instance, maxStreams, silenceMillis, listed);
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

    /** The session is refused, or over. {@code wasIdle} says that its sender knew of no stream. */
    record Goodbye(int reason, String message, boolean wasIdle) implements Signal {}

    /** A stream that this side knows, and how much of it has arrived. */
    record Resume(int stream, long received) implements Signal {}

    /** The list of known streams is complete. */
    record Resumed() implements Signal {}

    /** A new stream. */
    record Open(int stream, int tag, Shape shape, Optional<Shape> reply, long deadlineMillis, Extras extras)
            implements Signal {}

    /**
     * What an OPEN carries between peers that have the features for it.
     *
     * @param isShort whether it takes a request's place
     * @param whole all the bytes of its direction, which has thereby ended
     * @param closes streams that the opener is done with
     * @param asksFirst whether the opener sends nothing until it has a CREDIT
     */
    record Extras(
            boolean isShort,
            Optional<Bytes> whole,
            List<Integer> closes,
            CallHeaders headers,
            boolean asksFirst,
            Contents contents) {
        static final Extras NONE =
                new Extras(false, Optional.empty(), List.of(), CallHeaders.NONE, false, Contents.NONE);
    }

    /**
     * What an OPEN says of its topic beyond the tag and the shapes.
     *
     * @param schema the number of the values' schema, or 0 if the shape says all
     * @param replySchema the same for the replies that the opener expects
     */
    record Contents(@Nullable String name, int schema, int replySchema, Encoding encoding, Encoding replyEncoding) {
        static final Contents NONE = new Contents(null, 0, 0, Encoding.DSS, Encoding.DSS);
    }

    /** The next bytes of a schema's text, which later signals on this connection refer to by its number. */
    record SchemaPiece(int number, Bytes text, boolean isLast) implements Signal {}

    /** The replies are not as the opener expects. If this {@code asks}, the handler waits until the opener has agreed. */
    record Replies(int stream, int schema, Encoding encoding, boolean asks) implements Signal {}

    /** The opener can read such replies. */
    record Agreed(int stream) implements Signal {}

    /** The receiver's state. */
    record Credit(
            int stream, long consumed, int window, long delivered, long confirmed, boolean stopped, int dictionary)
            implements Signal {}

    /** The sender's state. */
    record Status(int stream, long dropped, boolean blocked) implements Signal {}

    /**
     * A direction's end, with its last bytes if they are few. From the side that accepted the stream it is the result, and
     * {@code taken} counts.
     */
    record End(int stream, long length, Optional<Fault> fault, long taken, Bytes last) implements Signal {}

    /** The opener is done with the stream, or cancels it. */
    record Close(int stream) implements Signal {}

    /** A heartbeat, or a question whether the peer lives. */
    record Ping(boolean wantsAnswer) implements Signal {}

    /** The answer to that question. */
    record Pong() implements Signal {}

    /** The receiver has dropped a direction's bytes from this offset on, and drops further ones until it gets REWOUND. */
    record Recall(int stream, long offset) implements Signal {}

    /** What follows starts at the offset of the RECALL. */
    record Rewound(int stream) implements Signal {}

    /** The sender has no room for its next value, and asks to be told when the receiver waits for that. */
    record Offer(int stream) implements Signal {}

    /** The answer to that. */
    record Wanted(int stream) implements Signal {}

    /** How many bytes of slices have arrived on this connection. */
    record Arrived(long bytes) implements Signal {}
}
