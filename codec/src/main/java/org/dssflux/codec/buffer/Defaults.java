package org.dssflux.codec.buffer;

import java.util.Objects;
import java.util.function.Function;
import org.dssflux.codec.bridge.PayloadCodec;
import org.jspecify.annotations.Nullable;

/** Gives each message its own default for a missing field, so that changing one changes no other. */
final class Defaults {
    private Defaults() {}

    static <F extends @Nullable Object> Function<Input, F> of(DssCodec<F> codec, F value) {
        Mutability mutability = Mutability.of(value);
        Function<Input, F> shared = in -> value;
        // These need no copy, and may be markers that the codec cannot write, such as -1 for a UINT32.
        if (mutability == Mutability.IMMUTABLE) {
            return shared;
        }
        try {
            DssBuffer packed = packExactly(codec, value);
            if (mutability == Mutability.UNKNOWN && differs(packed, codec, value)) {
                return shared;
            }
            long copyBytes = decodedBytes(codec, packed.bytes().toArray());
            return in -> {
                in.charge(copyBytes);
                return packed.reader().read(codec);
            };
        } catch (RuntimeException e) {
            if (mutability == Mutability.UNKNOWN) {
                return shared;
            }
            throw new IllegalArgumentException(
                    "each message gets a copy of a mutable default, but " + codec.schema()
                            + " cannot write and read this one; use a value that it can, an immutable one, or null",
                    e);
        }
    }

    private static <F extends @Nullable Object> DssBuffer packExactly(DssCodec<F> codec, F value) {
        Output out = new Output(Mode.PLAIN, Reals.EXACT);
        out.neverRounds = true;
        return new DssWriter(out).write(codec, value).unload();
    }

    /** Tells whether a copy is another value. That shows only in a class whose copies equal each other. */
    private static <F extends @Nullable Object> boolean differs(DssBuffer packed, DssCodec<F> codec, F value) {
        F copy = packed.reader().read(codec);
        return !Objects.equals(copy, value)
                && Objects.equals(copy, packed.reader().read(codec));
    }

    private static long decodedBytes(DssCodec<?> codec, byte[] packed) {
        DecodedSize size = new DecodedSize(Long.MAX_VALUE);
        Input in = new Input(packed, 0, packed.length, Mode.PLAIN, PayloadCodec.DEFAULT_MAX_DEPTH);
        in.decoded = size;
        Object unused = codec.read(in);
        return packed.length + size.overhead();
    }
}
