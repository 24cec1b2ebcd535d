package org.dssflux.transport.session;

import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** Logs the exceptions of users' code, whose messages may quote a peer and so must not steer a terminal or forge a line. */
public final class Logs {
    private static final int MAX_LINKED = 100;

    private Logs() {}

    /** Logs a warning with the whole exception. */
    public static void warn(String message, Throwable error) {
        Session.LOG.warn(message, printable(error, Collections.newSetFromMap(new IdentityHashMap<>())));
    }

    /** Logs as {@link #warn} does, and returns the id by which a peer's user can ask for that entry. */
    static String warnWithId(String message, Throwable error) {
        String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        warn(message + " (error id " + id + ")", error);
        return id;
    }

    /** Returns the exception itself, unless its text or that of one linked to it needs escapes. */
    private static Throwable printable(Throwable error, Set<Throwable> ancestors) {
        if (ancestors.size() == MAX_LINKED || !ancestors.add(error)) {
            return new Escaped("a circular or endless chain of causes", null);
        }
        Throwable cause = error.getCause() == null ? null : printable(error.getCause(), ancestors);
        List<Throwable> suppressed = Arrays.stream(error.getSuppressed())
                .map(other -> printable(other, ancestors))
                .toList();
        ancestors.remove(error);
        String text = error.toString();
        String escaped = Text.printable(text);
        if (escaped.equals(text)
                && !(cause instanceof Escaped)
                && suppressed.stream().noneMatch(Escaped.class::isInstance)) {
            return error;
        }
        Escaped copy = new Escaped(escaped, cause);
        copy.setStackTrace(error.getStackTrace());
        suppressed.forEach(copy::addSuppressed);
        return copy;
    }

    /** Prints as the exception that it stands for, with escapes. */
    @SuppressWarnings("OverrideThrowableToString") // The text begins with the original's class.
    private static final class Escaped extends Exception {
        private static final long serialVersionUID = 1L;

        Escaped(String text, @Nullable Throwable cause) {
            super(text, cause);
        }

        @Override
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
