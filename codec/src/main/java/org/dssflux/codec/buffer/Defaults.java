package org.dssflux.codec.buffer;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.dssflux.codec.bridge.PayloadCodec;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/** Gives each message its own default for a missing field, so that changing one changes no other. */
final class Defaults {
    private static final Set<Class<?>> IMMUTABLE = Set.of(
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            String.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            Bytes.class,
            DssBuffer.class);

    private Defaults() {}

    static <F extends @Nullable Object> Function<Input, F> of(DssCodec<F> codec, F value) {
        // These need no copy, and may be markers that the codec cannot write, such as -1 for a UINT32.
        if (value == null || isImmutable(value)) {
            return in -> value;
        }
        try {
            DssBuffer packed = new DssWriter().write(codec, value).unload();
            long copyBytes = decodedBytes(codec, packed.bytes().toArray());
            return in -> {
                in.charge(copyBytes);
                return packed.reader().read(codec);
            };
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "each message gets a copy of a default, but " + codec.schema()
                            + " cannot write and read this one; use a value that it can, or null",
                    e);
        }
    }

    private static long decodedBytes(DssCodec<?> codec, byte[] packed) {
        DecodedSize size = new DecodedSize(Long.MAX_VALUE);
        Input in = new Input(packed, 0, packed.length, Mode.PLAIN, PayloadCodec.DEFAULT_MAX_DEPTH);
        in.decoded = size;
        codec.read(in);
        return packed.length + size.overhead();
    }

    private static boolean isImmutable(Object value) {
        return value instanceof Enum
                || IMMUTABLE.contains(value.getClass())
                || value.getClass().getPackageName().equals("java.time");
    }
}
