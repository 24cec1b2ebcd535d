package org.dssflux.codec.buffer;

import io.netty.buffer.ByteBuf;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Decodes payloads whose bytes arrive in pieces, cut anywhere. It gives each value once its last byte
 * is here, holds no more than that value and one piece, and does work in proportion to the input.
 * This is the part of the unpack machine that knows no frames. Not thread-safe.
 *
 * @param <T> what the codec gives
 */
public final class PayloadReader<T> {
    private static final int PIECE_BYTES = 16 * 1024;
    private static final int SMALL_ARRAY_BYTES = 1024;
    private static final byte[] NO_BYTES = {};

    private final DssCodec<T> codec;
    private final Cursor<T> cursor;
    private final Input in;
    private DecodedSize decoded;
    private int maxValueBytes;
    private boolean inputEnded;

    /** Bytes that the current step had when it was last found short. */
    private int triedWith;

    /** Bytes that the current step needs at the least. */
    private long needed;

    private @Nullable LayoutScanner scanner;

    /** Creates a reader that refuses values nested deeper than {@code maxDepth}. */
    public PayloadReader(DssCodec<T> codec, Mode mode, int maxDepth, long maxDecodedBytes) {
        this(codec, codec.cursor(), mode, maxDepth, maxDecodedBytes);
    }

    private PayloadReader(DssCodec<T> codec, Cursor<T> cursor, Mode mode, int maxDepth, long maxDecodedBytes) {
        this.codec = codec;
        this.cursor = cursor;
        this.in = new Input(NO_BYTES, 0, 0, mode, maxDepth);
        this.decoded = new DecodedSize(maxDecodedBytes);
        in.decoded = decoded;
    }

    /** Creates a reader that gives the numbers of each item in slices, as they arrive. */
    public static <A> PayloadReader<A> ofSlices(ArrayType<A> type, Mode mode, int maxDepth) {
        return new PayloadReader<>(type, type.slices(), mode, maxDepth, Long.MAX_VALUE);
    }

    /** Starts a payload of {@code length} bytes at stream offset {@code offset}. The one before must be finished. */
    public void begin(long offset, int length) {
        in.position = 0;
        in.limit = 0;
        in.end = length;
        in.base = offset;
        cursor.begin(true);
    }

    /** Starts the one payload of a stream without frames. It lasts until {@link #endInput}. */
    public void beginUnframed(int maxValueBytes) {
        this.maxValueBytes = maxValueBytes;
        in.endIsLimit = true;
        in.end = maxValueBytes;
        cursor.begin(false);
    }

    /** Copies the next piece of the payload out of {@code source}, which it borrows. Call it when {@link #next} gave null. */
    public void feed(ByteBuf source) {
        if (in.endIsLimit && in.limit == in.end) {
            throw in.fault(Reason.LIMIT, 0, "a value of at most " + maxValueBytes + " bytes", "a larger one");
        }
        int count = (int) Math.min(Math.min(source.readableBytes(), PIECE_BYTES), in.end - in.limit);
        if (count > in.bytes.length - in.limit) {
            makeRoom(count);
        }
        source.readBytes(in.bytes, in.limit, count);
        in.limit += count;
    }

    private void makeRoom(int count) {
        int kept = held();
        byte[] target = in.bytes;
        long mostEver = in.endIsLimit ? Integer.MAX_VALUE - 16 : in.end - in.position;
        if (kept + count > target.length || (kept > target.length / 2 && mostEver > target.length)) {
            // Growth follows the bytes that came, never a length that they claim.
            target = new byte[(int) Math.min(Math.max(2L * kept, kept + count + 256L), mostEver)];
        }
        in.moveTo(target);
    }

    /**
     * Returns the next value, or null if it needs more bytes or memory, or the payload is finished.
     *
     * @throws DssFormatException if the bytes are bad; the reader is of no further use
     */
    public @Nullable T next() {
        while (decoded.wanted == 0
                && !(in.position == in.limit && cursor.mayEnd())
                && (needed == 0 ? worthTrying() : worthTryingAgain())) {
            int start = in.position;
            T value = step();
            if (in.starved) {
                in.starved = false;
                in.position = start;
                triedWith = held();
                needed = in.wanted - start;
                if (!inputEnded || !in.endIsLimit) {
                    return null;
                }
                // Only now, so that a value over the limit gives the same error however the input was cut.
                in.endIsLimit = false;
                in.end = in.limit;
                continue;
            }
            stepDone();
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    private @Nullable T step() {
        int start = in.position;
        decoded.begin(in.base + start);
        try {
            T value = cursor.step(in);
            if (!in.starved) {
                decoded.checkLimit(in.base + in.position);
            }
            return value;
        } catch (DssFormatException fault) {
            if (decoded.wanted == 0) {
                throw fault.within(codec.schema());
            }
            in.position = start;
            in.depth = 0;
            return null;
        } finally {
            if (decoded.shared) {
                decoded = decoded.retire();
                in.decoded = decoded;
            }
        }
    }

    /** Sets the overhead that one value may have, and lets one that was given up be tried again. */
    public void allowDecoded(long bytes) {
        decoded.allowed = bytes;
        decoded.wanted = 0;
    }

    /** Returns the overhead that the next value is known to need, if that is more than is allowed; otherwise 0. */
    public long decodedWanted() {
        return decoded.wanted;
    }

    /** Gives back the memory that the rest of the payload could not fill. */
    public void fit() {
        if (in.bytes.length > in.end - in.position) {
            in.moveTo(new byte[(int) (in.end - in.position)]);
        }
    }

    /** Gives back spare memory, and returns the size of the array that is kept. */
    public int trim() {
        int held = held();
        if (held == 0) {
            in.moveTo(NO_BYTES);
        } else if (in.bytes.length > Math.max(SMALL_ARRAY_BYTES, 2L * held)) {
            in.moveTo(new byte[held]);
        }
        fit();
        return in.bytes.length;
    }

    /** A value that is probably cut is scanned first, which costs far less than half reading it. */
    private boolean worthTrying() {
        if (held() >= cursor.likelyBytes() || inputEnded || in.limit == in.end) {
            return true;
        }
        LayoutScanner look = new LayoutScanner(cursor.layout());
        if (look.advance(in)) {
            return true;
        }
        scanner = look;
        triedWith = held();
        needed = triedWith + 1L;
        return false;
    }

    /** Tries that double in size cost no more than two in all; between them the scanner watches for the end. */
    private boolean worthTryingAgain() {
        if (inputEnded || in.limit == in.end) {
            return inputEnded || held() > triedWith;
        }
        if (held() < needed) {
            return false;
        }
        if (held() >= 2L * triedWith) {
            return true;
        }
        if (scanner == null) {
            scanner = new LayoutScanner(cursor.layout());
        }
        return scanner.advance(in);
    }

    private void stepDone() {
        if (needed != 0) {
            needed = 0;
            scanner = null;
        }
        if (in.bytes.length > 4 * PIECE_BYTES && held() <= PIECE_BYTES) {
            in.moveTo(new byte[held()]);
        }
        if (in.endIsLimit) {
            in.end = in.position + (long) maxValueBytes;
        }
    }

    /** Says that no more bytes will come. Values may remain, so go on calling {@link #next}. */
    public void endInput() {
        inputEnded = true;
    }

    /** Tells whether the payload has been read to its end. */
    public boolean isFinished() {
        long end = inputEnded && in.endIsLimit ? in.limit : in.end;
        return in.position == end && cursor.mayEnd();
    }

    /** Returns the number of bytes gathered and not yet decoded. */
    public int held() {
        return in.limit - in.position;
    }
}
