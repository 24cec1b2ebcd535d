package org.dssflux.codec.buffer;

/** The type ids that the format itself refers to, and the widths of its integers. */
final class TypeIds {
    static final int BYTE = 1;
    static final int STRING = 3;
    static final int PID = 5;
    static final int INT8 = 7;
    static final int INT16 = 8;
    static final int INT32 = 9;
    static final int INT64 = 10;
    static final int UINT8 = 12;
    static final int UINT16 = 13;
    static final int UINT32 = 14;
    static final int UINT64 = 15;
    static final int FLOAT = 16;
    static final int DOUBLE = 17;
    static final int TIMEVAL = 18;
    static final int BUFFER = 27;

    private TypeIds() {}

    /** Returns the bytes of a fixed-width integer type, or 0 for any other id. */
    static int width(int id) {
        return switch (id) {
            case INT8, UINT8 -> 1;
            case INT16, UINT16 -> 2;
            case INT32, UINT32 -> 4;
            case INT64, UINT64 -> 8;
            default -> 0;
        };
    }

    static boolean isSigned(int id) {
        return id <= INT64;
    }

    static String describe(int id) {
        return TypeRegistry.builtIn()
                .byId(id)
                .map(type -> type.name() + " (" + id + ")")
                .orElse("type " + id);
    }
}
