package org.dssflux.transport;

import java.util.Optional;
import java.util.OptionalInt;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.ProcessName;
import org.jspecify.annotations.Nullable;

/** A stream, request or message failed. It says why, whether a handler may have seen it, and how far it got. */
public final class StreamException extends DssException {
    private static final long serialVersionUID = 1L;

    /** Why. */
    public enum Reason {
        /** The other side's code failed with {@link #application}; see {@link #code()}. */
        APPLICATION,
        /** The other side's handler or source failed with any other error. */
        FAILED,
        /** The peer has no handler for the topic. */
        UNKNOWN_TOPIC,
        /** The peer's topic has another mode or schema, or its handler is for another kind of call. */
        TOPIC_MISMATCH,
        /** The peer could not decode the values, or its handler or source failed with a {@code DssFormatException}. */
        BAD_DATA,
        /** The other side stopped before the last value. */
        CANCELLED,
        /** The deadline has passed. */
        DEADLINE,
        /** A source that cannot be slowed outran its {@link Overflow} bound. */
        OVERFLOW,
        /** A limit on streams or memory has been reached. */
        BUSY,
        /** One side is shutting down, or has. */
        CLOSED,
        /** The peer was lost; the cause is a {@link PeerException}. */
        PEER_LOST
    }

    private final Reason reason;
    private final int code;
    private final boolean mayHaveRun;
    private final Progress progress;
    private final transient @Nullable ProcessName peer;
    private final @Nullable Integer tag;
    private final @Nullable String topic;

    /** Creates a failure that names no call. A handler wants {@link #application}. */
    public StreamException(
            Reason reason, int code, String message, boolean mayHaveRun, Progress progress, @Nullable Throwable cause) {
        this(reason, code, message, mayHaveRun, progress, cause, null, null, null);
    }

    /** Creates the failure of a call with a peer on a tag and a named topic, as far as those are known. */
    public StreamException(
            Reason reason,
            int code,
            String message,
            boolean mayHaveRun,
            Progress progress,
            @Nullable Throwable cause,
            @Nullable ProcessName peer,
            @Nullable Integer tag,
            @Nullable String topic) {
        super(message, cause);
        this.peer = peer;
        this.tag = tag;
        this.topic = topic;
        this.reason = reason;
        this.code = code;
        this.mayHaveRun = mayHaveRun;
        this.progress = progress;
    }

    /** Returns an error for a handler or a source to fail with. Its code and message reach the other side. */
    public static StreamException application(int code, String message) {
        return new StreamException(Reason.APPLICATION, code, message, true, Progress.NONE, null);
    }

    /** Returns the other end of the call that failed. A failure that users' code has made has none. */
    public Optional<ProcessName> peer() {
        return Optional.ofNullable(peer);
    }

    /** Returns the tag of that call's topic. A broadcast's own deadline has none. */
    public OptionalInt tag() {
        return tag == null ? OptionalInt.empty() : OptionalInt.of(tag);
    }

    /** Returns the name of that call's topic, if it has one. */
    public Optional<String> topic() {
        return Optional.ofNullable(topic);
    }

    /** Returns why. */
    public Reason reason() {
        return reason;
    }

    /** Returns the code of an {@link Reason#APPLICATION} error, and 0 for any other. */
    public int code() {
        return code;
    }

    /** Returns false only if no handler has seen any of it, so that sending it again is safe. */
    public boolean mayHaveRun() {
        return mayHaveRun;
    }

    /** Returns the counts that were known when it failed. More may have been delivered and confirmed. */
    public Progress progress() {
        return progress;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The message is for users, and is passed on without the reason.
    public String toString() {
        // Any other reason's message names the call itself.
        String from = peer == null || tag == null
                ? ""
                : " on " + (topic != null ? "topic \"" + topic + '"' : "tag " + Integer.toUnsignedString(tag))
                        + " from " + peer;
        return getClass().getName() + ": " + reason + (reason == Reason.APPLICATION ? " " + code + from : "") + ": "
                + getMessage();
    }
}
