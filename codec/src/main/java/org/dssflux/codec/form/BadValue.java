package org.dssflux.codec.form;

/** A value that the library's own checks refuse, on its way to the place that knows the offset. Its text holds no user's data. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why it is refused. */
    public enum Flaw {
        INVALID,
        UNKNOWN_NAME,
        LIMIT
    }

    private final Flaw flaw;

    private BadValue(Flaw flaw, String expected, String found) {
        super("expected " + expected + ", found " + found, null, false, false);
        this.flaw = flaw;
    }

    /** Describes what no writer produces, or what the type cannot hold. */
    public static BadValue invalid(String expected, String found) {
        return new BadValue(Flaw.INVALID, expected, found);
    }

    /** Describes a constant or a case that this version lacks. */
    public static BadValue unknown(String expected, String found) {
        return new BadValue(Flaw.UNKNOWN_NAME, expected, found);
    }

    static BadValue limit(String expected, String found) {
        return new BadValue(Flaw.LIMIT, expected, found);
    }

    /** Returns why it is refused. */
    public Flaw flaw() {
        return flaw;
    }
}
