package org.dssflux.codec.buffer;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.dssflux.codec.bridge.Bridge;
import org.dssflux.codec.bridge.Overhead;
import org.jspecify.annotations.Nullable;

/**
 * How one Java value becomes DSS items and back: a {@link DssType} (one item of count 1), an
 * {@link ArrayType} (one item of any count), a {@link MessageCodec} (several items), or a list or
 * option of those. Codecs are immutable and can be shared between threads.
 *
 * @param <T> the Java type
 */
@CheckReturnValue
public abstract class DssCodec<T extends @Nullable Object> {
    static {
        Bridge.openCodecs((codec, mode, reals) -> new BoundCodec<>((DssCodec<?>) codec, (Mode) mode, (Reals) reals));
    }

    DssCodec() {}

    abstract void write(Output out, T value);

    abstract T read(Input in);

    abstract Layout layout();

    /** Returns the {@link Overhead} of one value, without what {@link #read} counts itself: the parts that repeat. */
    abstract long overhead();

    /** Tells whether a value reaches to the end of the payload, so that nothing can follow it. */
    boolean isOpenEnded() {
        return false;
    }

    /** Tells whether a value takes no bytes, so that a run of them has no length to check. */
    boolean isEmpty() {
        return false;
    }

    Cursor<T> cursor() {
        return new MessageCursor<>(this);
    }

    /**
     * Returns the wire shape as text, such as <code>{name,uint64,string[]}</code>. Peers compare it
     * when a stream opens.
     */
    public abstract String schema();

    /**
     * Returns a codec for lists. A list of a {@link DssType} is one item; any other is an INT32 item
     * with the length, then the elements.
     */
    public DssCodec<List<T>> list() {
        return Groups.counted(this);
    }

    /** Returns a codec for a value that may be absent. On the wire it is a {@link #list} of none or one. */
    public final DssCodec<Optional<T>> optional() {
        return new MappedCodec<List<T>, Optional<T>>(
                list(),
                Overhead.OBJECT,
                DssCodec::noneOrOne,
                value -> value.isPresent() ? List.of(value.get()) : List.of());
    }

    /** Returns a codec for values that repeat, without a count, to the end of the payload. */
    public final DssCodec<List<T>> repeated() {
        return Groups.toEnd(this);
    }

    /**
     * Returns a codec with the same bytes and another Java type. Both functions must be free of side
     * effects. If {@code afterRead} throws, reading fails with a {@link DssFormatException}.
     */
    public <R extends @Nullable Object> DssCodec<R> map(
            Function<? super T, ? extends R> afterRead, Function<? super R, ? extends T> beforeWrite) {
        return new MappedCodec<>(this, overhead() + Overhead.OBJECT, afterRead, beforeWrite);
    }

    @Override
    public String toString() {
        return schema();
    }

    private static <T extends @Nullable Object> Optional<T> noneOrOne(List<T> values) {
        if (values.size() > 1) {
            throw new IllegalArgumentException("an optional field holds " + values.size() + " values");
        }
        return values.isEmpty() ? Optional.empty() : Optional.ofNullable(values.get(0));
    }
}
