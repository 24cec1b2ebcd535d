package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.function.Consumer;
import org.dssflux.codec.frame.FrameOptions;

/** The limits and deadlines of a server or a client. Immutable: start from {@link #defaults()}. */
@CheckReturnValue
public final class Limits {
    /** The credit that every stream starts with. */
    public static final int INITIAL_WINDOW_BYTES = 32 * 1024;

    private static final Limits DEFAULTS = new Limits();
    private static final Duration LONGEST = Duration.ofDays(365);

    private Duration handshakeTimeout = Duration.ofSeconds(10);
    private Duration silenceTimeout = Duration.ofSeconds(15);
    private Duration resumeTimeout = Duration.ofSeconds(30);
    private Duration closeTimeout = Duration.ofSeconds(10);
    private int maxSessions = 16_384;
    private int maxStreams = 1024;
    private int maxWindowBytes = 16 * 1024 * 1024;
    private long maxMemoryBytes = 64L * 1024 * 1024;
    private int maxQueuedBytes = 16 * 1024 * 1024;
    private FrameOptions messages = FrameOptions.defaults();

    private Limits() {}

    /** Returns the defaults, which each setter's comment gives. */
    public static Limits defaults() {
        return DEFAULTS;
    }

    /** Sets how long connecting and each handshake may take: 10 seconds. */
    public Limits withHandshakeTimeout(Duration timeout) {
        return with(copy -> copy.handshakeTimeout = checked(timeout));
    }

    /** Sets how long a dssflux peer may send nothing before its connection counts as lost: 15 seconds. */
    public Limits withSilenceTimeout(Duration timeout) {
        return with(copy -> copy.silenceTimeout = checked(timeout));
    }

    /** Sets how long a session outlives its connection: 30 seconds. */
    public Limits withResumeTimeout(Duration timeout) {
        return with(copy -> copy.resumeTimeout = checked(timeout));
    }

    /** Sets how long a close waits for what is in flight, unless it is given a deadline: 10 seconds. */
    public Limits withCloseTimeout(Duration timeout) {
        return with(copy -> copy.closeTimeout = checked(timeout));
    }

    /** Sets how many peers a server takes, and how many handshakes it runs at once: 16,384. */
    public Limits withMaxSessions(int count) {
        return with(copy -> copy.maxSessions = (int) atLeast(1, count));
    }

    /** Sets how many streams each end of a session may have open, and apart from those, how many requests: 1,024. Further ones wait. */
    public Limits withMaxStreams(int count) {
        return with(copy -> copy.maxStreams = (int) atLeast(1, count));
    }

    /** Sets how far a stream's window may grow, which it does only as far as the link needs: 16 MiB. */
    public Limits withMaxWindowBytes(int bytes) {
        return with(copy -> copy.maxWindowBytes = (int) atLeast(INITIAL_WINDOW_BYTES, bytes));
    }

    /**
     * Sets the budget for everything that is held for peers, in either direction: 64 MiB.
     * A server has one budget for all its peers, and a client one for each session.
     */
    public Limits withMaxMemoryBytes(long bytes) {
        return with(copy -> copy.maxMemoryBytes = atLeast(INITIAL_WINDOW_BYTES, bytes));
    }

    /** Sets how many bytes of one-way messages may wait for one peer: 16 MiB. */
    public Limits withMaxQueuedBytes(int bytes) {
        return with(copy -> copy.maxQueuedBytes = (int) atLeast(1, bytes));
    }

    /** Sets the largest message, in both directions: 64 MiB. */
    public Limits withMaxFrameBytes(int bytes) {
        return with(copy -> copy.messages = messages.withMaxFrameBytes(bytes));
    }

    /** Sets the most that one incoming message may take once decoded, by estimate: as {@link FrameOptions#withMaxDecodedBytes}. */
    public Limits withMaxDecodedBytes(long bytes) {
        return with(copy -> copy.messages = messages.withMaxDecodedBytes(bytes));
    }

    /** Sets how deep the records and buffers of an incoming message may nest: 100. */
    public Limits withMaxDepth(int depth) {
        return with(copy -> copy.messages = messages.withMaxDepth(depth));
    }

    /** Returns how long connecting and each handshake may take. */
    public Duration handshakeTimeout() {
        return handshakeTimeout;
    }

    /** Returns how long a dssflux peer may send nothing. */
    public Duration silenceTimeout() {
        return silenceTimeout;
    }

    /** Returns how long a session outlives its connection. */
    public Duration resumeTimeout() {
        return resumeTimeout;
    }

    /** Returns how long a close waits by default. */
    public Duration closeTimeout() {
        return closeTimeout;
    }

    /** Returns how many peers a server takes. */
    public int maxSessions() {
        return maxSessions;
    }

    /** Returns how many streams each end may have open on one connection. */
    public int maxStreams() {
        return maxStreams;
    }

    /** Returns how far a stream's window may grow. */
    public int maxWindowBytes() {
        return maxWindowBytes;
    }

    /** Returns the budget for everything that is held for peers. */
    public long maxMemoryBytes() {
        return maxMemoryBytes;
    }

    /** Returns how many bytes of one-way messages may wait for one peer. */
    public int maxQueuedBytes() {
        return maxQueuedBytes;
    }

    /** Returns the largest message. */
    public int maxFrameBytes() {
        return messages.maxFrameBytes();
    }

    /** Returns the most that one incoming message may take once decoded. */
    public long maxDecodedBytes() {
        return messages.maxDecodedBytes();
    }

    /** Returns how deep an incoming message may nest. */
    public int maxDepth() {
        return messages.maxDepth();
    }

    private static Duration checked(Duration timeout) {
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("a timeout must be from a millisecond to a year, but is " + timeout);
        }
        return timeout;
    }

    private static long atLeast(long least, long value) {
        if (value < least) {
            throw new IllegalArgumentException("this limit must be at least " + least + ", but is " + value);
        }
        return value;
    }

    private Limits with(Consumer<Limits> change) {
        Limits copy = new Limits();
        copy.handshakeTimeout = handshakeTimeout;
        copy.silenceTimeout = silenceTimeout;
        copy.resumeTimeout = resumeTimeout;
        copy.closeTimeout = closeTimeout;
        copy.maxSessions = maxSessions;
        copy.maxStreams = maxStreams;
        copy.maxWindowBytes = maxWindowBytes;
        copy.maxMemoryBytes = maxMemoryBytes;
        copy.maxQueuedBytes = maxQueuedBytes;
        copy.messages = messages;
        change.accept(copy);
        return copy;
    }
}
