package org.dssflux.transport.session;

import java.time.Duration;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.jspecify.annotations.Nullable;

/** The peer and the topic that a failure is about. Every {@link StreamException} of the transport's is made here. */
public record Subject(
        @Nullable ProcessName peer, int tag, @Nullable String name) {
    /** {@code peer} is null for a call that has reached none. */
    public static Subject of(@Nullable ProcessName peer, Topic<?> topic) {
        return new Subject(peer, topic.tag(), topic.name().orElse(null));
    }

    /** Returns the failure of something that no handler has seen. */
    public StreamException notSent(Reason reason, String message) {
        return make(reason, 0, message, false, Progress.NONE, null);
    }

    /** Returns a failure with the counts that were known. */
    public StreamException failure(Reason reason, String message, boolean mayHaveRun, Progress progress) {
        return make(reason, 0, withCounts(message, progress), mayHaveRun, progress, null);
    }

    /** Adds the call to a failure to decode its replies. One that users' code has caused shows that code's own trace instead. */
    DssFormatException naming(DssFormatException badBytes) {
        return badBytes.getCause() != null
                ? badBytes
                : new DssFormatException(
                        badBytes.reason(), badBytes.offset(), badBytes.detail() + ", in a reply on " + this);
    }

    @Override
    public String toString() {
        return topic() + (peer == null ? "" : " with " + peer);
    }

    /** Returns the topic's name, or else its tag. */
    String topic() {
        return name != null ? "topic \"" + name + '"' : "tag " + Integer.toUnsignedString(tag);
    }

    StreamException tooLate() {
        return notSent(Reason.DEADLINE, "the deadline had passed already");
    }

    StreamException expired(Duration deadline, boolean mayHaveRun, Progress progress) {
        return failure(Reason.DEADLINE, "no result within " + deadline.toMillis() + " ms", mayHaveRun, progress);
    }

    StreamException lost(PeerException cause, boolean mayHaveRun, Progress progress) {
        return make(
                Reason.PEER_LOST,
                0,
                withCounts("lost the peer: " + cause.getMessage(), progress),
                mayHaveRun,
                progress,
                cause);
    }

    /** Returns any failure. */
    public StreamException make(
            Reason reason, int code, String message, boolean mayHaveRun, Progress progress, @Nullable Throwable cause) {
        // An application's text is its own, and programs compare it.
        String text = reason == Reason.APPLICATION ? message : this + ": " + message;
        return new StreamException(reason, code, text, mayHaveRun, progress, cause, peer, tag, name);
    }

    private static String withCounts(String message, Progress progress) {
        return progress.equals(Progress.NONE) ? message : message + " (" + progress + ")";
    }
}
