package org.dssflux.transport.session;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.session.Signal.Fault;
import org.dssflux.transport.session.Signal.Goodbye;

/** Failures as they cross the wire, and as they appear in a log. */
public final class Faults {
    private static final int MAX_MESSAGE_CHARS = 1000;

    /** A reason's number on the wire is its place here, so these lists only ever grow at the end. */
    private static final List<Reason> STREAM_REASONS = List.of(
            Reason.FAILED,
            Reason.APPLICATION,
            Reason.UNKNOWN_TOPIC,
            Reason.TOPIC_MISMATCH,
            Reason.BAD_DATA,
            Reason.CANCELLED,
            Reason.DEADLINE,
            Reason.OVERFLOW,
            Reason.BUSY,
            Reason.CLOSED);

    private static final List<PeerException.Reason> SESSION_REASONS = List.of(
            PeerException.Reason.CLOSED,
            PeerException.Reason.PROTOCOL,
            PeerException.Reason.REFUSED,
            PeerException.Reason.BUSY,
            PeerException.Reason.NAME_IN_USE,
            PeerException.Reason.RESTARTED,
            PeerException.Reason.WRONG_VERSION);

    private static final List<String> PLUMBING = List.of("java.", "jdk.", "sun.", "reactor.", "io.netty.");

    /** Unlike a handler's own {@link StreamException}, which is about some other call, this keeps its reason. */
    private static final class WrongKindOfCall extends DssException {
        private static final long serialVersionUID = 1L;

        WrongKindOfCall(String message) {
            super(message);
        }
    }

    /** A reply that was dropped for lack of room. */
    static final class NoRoom extends DssException {
        private static final long serialVersionUID = 1L;

        NoRoom(String message) {
            super(message);
        }
    }

    /** Wraps an error that came before the handler had started. */
    private static final class Refusal extends DssException {
        private static final long serialVersionUID = 1L;

        Refusal(Throwable cause) {
            super("an interceptor has refused the call", cause);
        }
    }

    private Faults() {}

    /** Marks an interceptor's error as one of a call that no handler has seen. */
    public static DssException refusal(Throwable error) {
        return new Refusal(error);
    }

    /** Returns the error with which a stream is refused before its handler has run, for not being one request. */
    public static DssException notOneRequest(String found) {
        return new WrongKindOfCall(
                "the handler takes one request, but got " + found + "; an exchange needs onExchange");
    }

    /** Returns the signal that refuses or ends a session. */
    static Goodbye goodbye(PeerException cause, boolean wasIdle) {
        return new Goodbye(
                Math.max(0, SESSION_REASONS.indexOf(cause.reason())),
                safe(String.valueOf(cause.getMessage())),
                wasIdle);
    }

    static PeerException failureOf(Goodbye goodbye) {
        return new PeerException(at(SESSION_REASONS, goodbye.reason()), "the peer says: " + safe(goodbye.message()));
    }

    static PeerException violation(String what) {
        return new PeerException(PeerException.Reason.PROTOCOL, what);
    }

    static PeerException violation(DssFormatException badBytes) {
        return new PeerException(PeerException.Reason.PROTOCOL, "bad bytes " + badBytes.getMessage(), badBytes);
    }

    static Fault fault(Reason reason, String message, boolean mayHaveRun) {
        return new Fault(STREAM_REASONS.indexOf(reason), 0, safe(message), mayHaveRun);
    }

    /**
     * Describes the failure of a handler or a source for the peer. The text of users' exceptions may hold secrets, so it goes
     * to the log, and the peer gets an id.
     *
     * @param isStreamsOwn whether the error is the one with which the transport failed that code's input
     */
    static Fault report(Ends ends, String role, Topic<?> topic, Throwable error, boolean isStreamsOwn) {
        if (error instanceof Refusal) {
            Fault fault = report(ends, "interceptor", topic, Objects.requireNonNull(error.getCause()), false);
            return new Fault(fault.reason(), fault.code(), fault.message(), false);
        }
        if (error instanceof StreamException known && known.reason() == Reason.APPLICATION) {
            return new Fault(
                    STREAM_REASONS.indexOf(Reason.APPLICATION),
                    known.code(),
                    safe(String.valueOf(known.getMessage())),
                    true);
        }
        if (error instanceof WrongKindOfCall) {
            return fault(Reason.TOPIC_MISMATCH, String.valueOf(error.getMessage()), false);
        }
        if (error instanceof NoRoom) {
            return fault(Reason.BUSY, String.valueOf(error.getMessage()), true);
        }
        if (error instanceof Overflows.BoundPassed) {
            return fault(Reason.OVERFLOW, String.valueOf(error.getMessage()), true);
        }
        if (isStreamsOwn && error instanceof StreamException failure) {
            return fault(
                    failure.reason() == Reason.BUSY ? Reason.BUSY : Reason.FAILED,
                    String.valueOf(error.getMessage()),
                    true);
        }
        // A cause is the exception of a constructor or a mapping function, and the message quotes it.
        if (isStreamsOwn && error.getCause() == null) {
            return fault(Reason.BAD_DATA, error.toString(), true);
        }
        String id = Logs.warnWithId("The " + role + " of " + topic + " failed in a call with " + ends.remote(), error);
        String what = isStreamsOwn && error instanceof DssFormatException refusal
                ? " refused the value at offset " + refusal.offset()
                : " failed";
        return fault(
                isStreamsOwn ? Reason.BAD_DATA : Reason.FAILED,
                "the " + role + what + "; the log of " + ends.local() + " has the cause under error id " + id,
                true);
    }

    static boolean isShuttingDown(Fault fault) {
        return at(STREAM_REASONS, fault.reason()) == Reason.CLOSED;
    }

    static StreamException failureOf(Fault fault, Subject subject, Progress progress) {
        return subject.make(
                at(STREAM_REASONS, fault.reason()),
                fault.code(),
                safe(fault.message()),
                fault.mayHaveRun(),
                progress,
                null);
    }

    /** Describes an error without its message, which may quote a payload. */
    public static String forLog(Throwable error) {
        if (error instanceof DssFormatException fault) {
            return fault.reason() + " bytes at offset " + fault.offset();
        }
        StackTraceElement[] stack = error.getStackTrace();
        if (stack.length == 0) {
            return error.getClass().getName();
        }
        String caller = Arrays.stream(stack)
                .filter(frame -> PLUMBING.stream().noneMatch(frame.getClassName()::startsWith))
                .findFirst()
                .filter(frame -> !frame.equals(stack[0]))
                .map(frame -> " under " + frame)
                .orElse("");
        return error.getClass().getName() + " at " + stack[0] + caller;
    }

    private static <R> R at(List<R> reasons, int number) {
        return reasons.get(number >= 0 && number < reasons.size() ? number : 0);
    }

    /** Returns a peer's or a user's text as it may appear in a message. */
    static String safe(String message) {
        String printable = Text.printable(message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)));
        return Text.truncate(printable, 2 * MAX_MESSAGE_CHARS);
    }
}
