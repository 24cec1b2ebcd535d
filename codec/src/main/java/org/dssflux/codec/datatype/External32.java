package org.dssflux.codec.datatype;

import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.dssflux.codec.value.Text;

/**
 * {@code MPI_Pack_external}, {@code MPI_Unpack_external} and {@code MPI_Pack_external_size}. external32 is
 * big-endian, with no header, alignment or padding, and the same on every machine.
 *
 * <p>The data is {@code count} items of a type, one extent apart, with displacement 0 of the first at the
 * memory's origin. Positions in the packed bytes count from their origin. Both regions are borrowed for
 * the call, and must not share the bytes that are converted.
 *
 * <p>A call that fails has changed nothing. It throws a {@link DatatypeException} for the first of these:
 *
 * <ol>
 *   <li>{@code ARG}: the packed bytes are missing
 *   <li>{@code COUNT}: the count is negative
 *   <li>{@code ARG}: the size of the packed bytes is negative
 *   <li>{@code TYPE}: the type is missing or, except for {@link #size}, not committed
 *   <li>{@code UNSUPPORTED_DATAREP}: the representation is not exactly {@link #DATAREP}
 *   <li>{@code ARG}: the position is negative, or the stream's length overflows
 *   <li>{@code TRUNCATE}: the stream would end beyond the stated size, or outside the packed bytes
 *   <li>{@code BUFFER}: an entry lies outside the memory, or the target is read-only
 *   <li>{@code CONVERSION}: a value does not fit, and the memory has no {@link Memory#withTruncation}
 * </ol>
 */
public final class External32 {
    /** The name of the only data representation that MPI defines for these calls. */
    public static final String DATAREP = "external32";

    private External32() {}

    /** Returns the exact number of bytes that {@code count} items pack into. */
    public static long size(String datarep, long count, Datatype type) {
        MpiChecks.count(count);
        MpiChecks.present(type);
        checkDatarep(datarep);
        return Items.length(count, type);
    }

    /**
     * Writes the items' stream at {@code position} in the first {@code outSize} bytes of {@code out}.
     *
     * @return the position after the stream, where the next call may go on
     */
    public static long pack(
            String datarep, Memory memory, long count, Datatype type, Memory out, long outSize, long position) {
        long length = check(datarep, count, type, out, outSize, position);
        Items items = Items.of(memory, count, type);
        Items.requireWritable(length > 0 && out.storage.readOnly, "packed buffer");
        items.convert(items.transfer(true), 0, length, out.storage, out.origin() + position);
        return position + length;
    }

    /**
     * Reads the items' stream at {@code position} in the first {@code inSize} bytes of {@code in}. No byte
     * of the memory outside the entries is written. Where entries overlap, the last one wins.
     *
     * @return the position after the stream, where the next call may go on
     */
    public static long unpack(
            String datarep, Memory in, long inSize, long position, Memory memory, long count, Datatype type) {
        long length = check(datarep, count, type, in, inSize, position);
        Items items = Items.of(memory, count, type);
        items.convert(items.transfer(false), 0, length, in.storage, in.origin() + position);
        return position + length;
    }

    private static long check(String datarep, long count, Datatype type, Memory packed, long size, long position) {
        if (packed == null) {
            throw MpiChecks.badArgument("the packed buffer is missing");
        }
        MpiChecks.count(count);
        MpiChecks.notNegative("the size of the packed buffer", size);
        MpiChecks.committed(type);
        checkDatarep(datarep);
        MpiChecks.notNegative("the position", position);
        long length = Items.length(count, type);
        long end = MpiChecks.add(position, length);
        long available = Math.min(size, MpiChecks.subtract(packed.size(), packed.origin()));
        if (end > available) {
            throw new DatatypeException(
                    Reason.TRUNCATE,
                    length + " packed bytes at position " + position + " do not fit in a buffer of " + available);
        }
        if (packed.origin() + position < 0) {
            throw new DatatypeException(Reason.TRUNCATE, "position " + position + " lies before the packed buffer");
        }
        return length;
    }

    private static void checkDatarep(String datarep) {
        if (!DATAREP.equals(datarep)) {
            throw new DatatypeException(
                    Reason.UNSUPPORTED_DATAREP,
                    "the data representation must be " + DATAREP + ", but is "
                            + Text.printable(String.valueOf(datarep)));
        }
    }
}
