package org.dssflux.codec.bridge;

/** Where the fields of Open MPI's header are, after the two names. */
public final class HeaderLayout {
    public static final int TAG_AT = 16;
    public static final int SEQUENCE_AT = 20;
    public static final int LENGTH_AT = 24;
    public static final int TYPE_AT = 28;
    public static final int ROUTING_AT = 29;
    public static final int MAX_ROUTING = 31;

    private HeaderLayout() {}
}
