package org.dssflux.transport.registry.engine;

import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ValueType;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** Equality and arithmetic on entries' values. */
final class Values {
    private Values() {}

    /** Values without content equal nothing, not even each other. */
    static boolean equal(KeyValue first, KeyValue second) {
        Object content = first.value();
        return content != null
                && first.type() != ValueType.PTR
                && first.type() == second.type()
                && content.equals(second.value());
    }

    /** Adds 1 or -1. At the end of the type's range it fails if checked, and otherwise wraps. */
    static KeyValue plus(Entry entry, int step, boolean checked) {
        KeyValue old = entry.keyValue();
        long sum = (old.value() instanceof Number number ? number.longValue() : 0) + step;
        Object wrapped = switch (old.type()) {
            case BYTE, INT8 -> Byte.valueOf((byte) sum);
            case INT16 -> Short.valueOf((short) sum);
            case INT, INT32, PID -> Integer.valueOf((int) sum);
            case UINT8 -> Integer.valueOf((int) sum & 0xFF);
            case UINT16 -> Integer.valueOf((int) sum & 0xFFFF);
            case UINT, UINT32 -> Long.valueOf(sum & 0xFFFF_FFFFL);
            case INT64, UINT64, SIZE -> Long.valueOf(sum);
            default ->
                throw new RegistryException(
                        Reason.UNSUPPORTED,
                        "only integers can be counted, but key " + Names.quote(entry.key()) + " has the type "
                                + old.type());
        };
        KeyValue result = new KeyValue(old.key(), old.type(), wrapped);
        if (checked && Long.compare(order(result), order(old)) != step) {
            throw new RegistryException(
                    Reason.UNSUPPORTED,
                    "key " + Names.quote(entry.key()) + " is at the " + (step > 0 ? "greatest " : "least ") + old.type()
                            + "; use another type, or AddressMode.UNCHECKED to wrap");
        }
        return result;
    }

    /** Returns a number that sorts as the counter does, which Java's own does not where it holds unsigned bits. */
    private static long order(KeyValue counter) {
        long bits = counter.as(Number.class).orElseThrow().longValue();
        return switch (counter.type()) {
            case BYTE -> bits & 0xFF;
            case UINT64, SIZE -> bits + Long.MIN_VALUE;
            default -> bits;
        };
    }
}
