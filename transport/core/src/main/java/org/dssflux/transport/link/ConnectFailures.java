package org.dssflux.transport.link;

import io.netty.channel.unix.Errors;
import java.net.ConnectException;
import java.nio.channels.ClosedChannelException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;

/** Tells why a dial failed, by type and error number: the system's words are in the user's language. */
final class ConnectFailures {
    /** Netty's native transports throw one type for nearly every failure, and give the number only in this form. */
    private static final Pattern NATIVE_ERRNO = Pattern.compile("failed with error\\((-\\d{1,4})\\)");

    private ConnectFailures() {}

    static PeerException classify(Throwable error) {
        String text = String.valueOf(error.getMessage());
        Matcher errno = NATIVE_ERRNO.matcher(text);
        Reason reason = errno.find() ? byNumber(Integer.parseInt(errno.group(1))) : byType(error);
        String message = switch (reason) {
            case NOT_LISTENING -> "nothing is listening";
            case RESET -> "the connection was reset";
            default -> "cannot connect: " + Text.printable(text);
        };
        return new PeerException(reason, message, error);
    }

    private static Reason byNumber(int errno) {
        if (errno == Errors.ERROR_ECONNREFUSED_NEGATIVE) {
            return Reason.NOT_LISTENING;
        }
        return errno == Errors.ERRNO_ECONNRESET_NEGATIVE || errno == Errors.ERRNO_EPIPE_NEGATIVE
                ? Reason.RESET
                : Reason.UNREACHABLE;
    }

    /**
     * The JDK's ConnectException is a refusal, or else the kernel's timeout, which comes long after a usual handshake
     * deadline. A reset within the dial has the same type as a missing route, so its message is left to say which.
     */
    private static Reason byType(Throwable error) {
        if (error instanceof ConnectException) {
            return Reason.NOT_LISTENING;
        }
        return error instanceof ClosedChannelException ? Reason.RESET : Reason.UNREACHABLE;
    }
}
