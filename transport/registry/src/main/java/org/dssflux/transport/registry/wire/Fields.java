package org.dssflux.transport.registry.wire;

import static org.dssflux.codec.buffer.DssTypes.INT32;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.transport.registry.model.AddressMode;
import org.jspecify.annotations.Nullable;

/** Field codecs that requests and replies share. */
final class Fields {
    static final DssCodec<Set<AddressMode>> MODES = flags(AddressMode.class);

    private Fields() {}

    /** Gives each constant the bit of its position. So add constants only at the end. */
    static <E extends Enum<E>> DssCodec<Set<E>> flags(Class<E> enumClass) {
        E[] constants = enumClass.getEnumConstants();
        return INT32.map(
                bits -> {
                    if (bits >>> constants.length != 0) {
                        throw new IllegalArgumentException("this version knows no " + enumClass.getSimpleName()
                                + " for some of the bits 0x" + Integer.toHexString(bits));
                    }
                    Set<E> set = EnumSet.noneOf(enumClass);
                    for (int bit = 0; bit < constants.length; bit++) {
                        if ((bits & 1 << bit) != 0) {
                            set.add(constants[bit]);
                        }
                    }
                    return set;
                },
                set -> {
                    int bits = 0;
                    for (int bit = 0; bit < constants.length; bit++) {
                        bits |= set.contains(constants[bit]) ? 1 << bit : 0;
                    }
                    return bits;
                });
    }

    static <T> DssCodec<@Nullable T> nullable(DssCodec<T> codec) {
        return codec.optional().<@Nullable T>map(value -> value.orElse(null), Optional::ofNullable);
    }
}
