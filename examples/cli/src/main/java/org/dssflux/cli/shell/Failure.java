package org.dssflux.cli.shell;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;

/** Ends a subcommand with status 1 and a message that names the cause and the cure. */
public class Failure extends DssException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure with no cause. */
    public Failure(String message) {
        super(message);
    }

    /** Creates a failure that another one led to. */
    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Returns the failure for arguments that make no sense, which has status 2. */
    public static Failure usage(String message) {
        return new Usage(message);
    }

    /** Returns the failure of work that a signal has cut short. */
    public static Failure stopped() {
        return new Failure("stopped before the end");
    }

    /** Puts any exception into words for a user. */
    public static String describe(Throwable thrown) {
        Throwable failure = Exceptions.unwrap(thrown);
        boolean wrapper = failure instanceof UncheckedIOException
                || failure instanceof CompletionException
                || failure instanceof ExecutionException;
        if (wrapper && failure.getCause() != null) {
            return describe(failure.getCause());
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file or directory";
        }
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        if (failure instanceof OutOfMemoryError) {
            return "out of memory (" + failure.getMessage() + "); allow more, as in JAVA_OPTS=-Xmx2g";
        }
        boolean meantForUsers = failure instanceof DssException
                || failure instanceof IOException
                || failure instanceof IllegalArgumentException;
        String message = failure.getMessage();
        return meantForUsers && message != null ? message : failure.toString();
    }

    /** Work other than printing has ended because the reader of stdout left, which otherwise is no failure. */
    public static final class CutShort extends Failure {
        private static final long serialVersionUID = 1L;

        /** Creates the failure; the cause is that of the write. */
        public CutShort(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /** Ends a subcommand silently, with the exit status of a program that it ran. */
    public static final class Status extends Failure {
        private static final long serialVersionUID = 1L;

        private final int status;

        /** Takes any status, 0 too. */
        public Status(int status) {
            super("exit status " + status);
            this.status = status;
        }

        /** Returns the status. */
        public int status() {
            return status;
        }
    }

    /** Wrong usage. */
    public static final class Usage extends Failure {
        private static final long serialVersionUID = 1L;

        private Usage(String message) {
            super(message);
        }
    }
}
