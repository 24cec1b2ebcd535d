package org.dssflux.codec.buffer;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/**
 * Just enough of a value's shape to find where it ends. A layout checks nothing and builds nothing:
 * that stays with the type's one reader.
 */
sealed interface Layout {
    Layout EMPTY = new Fixed(0);

    /** A byte that only described mode has. */
    Layout TAG = new Tag();

    /** Only the reader can tell: the shape is unknown, or the bytes are bad. */
    Layout ASK_READER = new AskReader();

    /** A 32-bit length and that many bytes. */
    Layout SIZED = counted(Fixed::new);

    record Fixed(long bytes) implements Layout {}

    record Tag() implements Layout {}

    record AskReader() implements Layout {}

    record Sequence(List<Layout> parts) implements Layout {}

    record Repeat(long times, Layout body) implements Layout {}

    /** An unsigned number of {@code width} bytes, and what it says comes next. */
    record Choice(int width, LongFunction<Layout> next) implements Layout {}

    static Layout fixed(long bytes) {
        return new Fixed(bytes);
    }

    static Layout of(Layout... parts) {
        return new Sequence(List.of(parts));
    }

    static Layout repeat(long times, Layout body) {
        return body instanceof Fixed fixed ? new Fixed(times * fixed.bytes()) : new Repeat(times, body);
    }

    static Layout counted(IntFunction<Layout> next) {
        return number(4, next);
    }

    static Layout number(int width, IntFunction<Layout> next) {
        return new Choice(width, value -> value >>> 31 == 0 ? next.apply((int) value) : ASK_READER);
    }

    /** A width tag, and what follows given that width in bytes. */
    static Layout widthTagged(IntFunction<Layout> next) {
        return number(1, id -> TypeIds.width(id) > 0 ? next.apply(TypeIds.width(id)) : ASK_READER);
    }

    /** An item, given its body for a count. */
    static Layout item(IntFunction<Layout> body) {
        return of(TAG, counted(count -> of(TAG, body.apply(count))));
    }
}
