package org.dssflux.codec.buffer;

import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.bridge.PayloadCodec;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks values from one whole DSS buffer. Every read is all or nothing: bad bytes give a
 * {@link DssFormatException} and leave the position as it was. Not thread-safe.
 */
public final class DssReader {
    /**
     * The start of an item in a described buffer.
     *
     * @param typeId the id of its type
     * @param count the number of its values
     */
    public record ItemStart(int typeId, int count) {}

    private final Input in;

    /** Reads an array in place, so it must not change meanwhile: C's {@code load}. Values never alias it. */
    public DssReader(byte[] bytes, Mode mode) {
        this(bytes, 0, bytes.length, mode);
    }

    /** Reads part of an array in place. */
    public DssReader(byte[] bytes, int offset, int length, Mode mode) {
        this(new Input(
                bytes,
                Objects.checkFromIndexSize(offset, length, bytes.length),
                offset + length,
                mode,
                PayloadCodec.DEFAULT_MAX_DEPTH));
    }

    DssReader(Input in) {
        this.in = in;
    }

    /** Unpacks one value: C's {@code unpack}. */
    public <T extends @Nullable Object> T read(DssCodec<T> codec) {
        in.charge(Overhead.SLOT + codec.overhead());
        return atomically(codec, DssCodec::read);
    }

    /** Unpacks one value that has no count, as the fields of Open MPI's own records are. */
    public <T extends @Nullable Object> T readField(DssType<T> type) {
        in.charge(Overhead.SLOT + type.overhead());
        return atomically(type, DssType::readField);
    }

    /**
     * Unpacks an item into the start of an existing array and returns its count. It fails if the array is
     * too short. After bad bytes the array's contents are unspecified.
     */
    public <A> int readInto(ArrayType<A> type, A array) {
        return atomically(type, (arrayType, input) -> arrayType.readInto(input, array));
    }

    /** Unpacks an item of one BUFFER and returns a reader of its contents, which counts towards the decoder's limits. */
    public DssReader readNested(Mode mode) {
        in.charge(Overhead.READER);
        Input nested = atomically(mode, (inner, input) -> Objects.requireNonNull(BufferType.openItem(input, inner)));
        // The reader may be kept as a value, while a decoder fills the array again.
        if (!nested.isCopy) {
            nested.moveTo(new byte[nested.limit - nested.position]);
            nested.isCopy = true;
        }
        if (nested.decoded != null) {
            nested.decoded.shared = true;
        }
        return new DssReader(nested);
    }

    private <A, R extends @Nullable Object> R atomically(A argument, BiFunction<A, Input, R> read) {
        int position = in.position;
        int depth = in.depth;
        try {
            return read.apply(argument, in);
        } catch (Throwable failure) {
            in.position = position;
            in.depth = depth;
            if (failure instanceof DssFormatException fault && argument instanceof DssCodec<?> codec) {
                throw codec.locate(fault);
            }
            throw failure;
        }
    }

    /**
     * Returns the type and count of the next item without consuming it, or nothing at the end.
     *
     * @throws DssFormatException in plain mode, whose items do not name their types
     */
    public Optional<ItemStart> peek() {
        if (!hasRemaining()) {
            return Optional.empty();
        }
        if (!in.described) {
            throw in.fault(Reason.MISMATCH, 0, "a described buffer", "a plain one, which does not name its types");
        }
        int position = in.position;
        try {
            int count = in.itemCount();
            return Optional.of(new ItemStart(in.uint8(), count));
        } finally {
            in.position = position;
        }
    }

    /** Tells whether any bytes are unread. */
    public boolean hasRemaining() {
        return in.position < in.limit;
    }

    /** Returns a copy of the unread items, without consuming them. */
    public DssBuffer remaining() {
        return new DssBuffer(mode(), Bytes.copyOf(in.bytes, in.position, in.limit - in.position));
    }

    /** Returns the offset of the next byte, counted as in error messages. */
    public long offset() {
        return in.base + in.position;
    }

    /** Returns the mode. */
    public Mode mode() {
        return in.mode();
    }
}
