package org.dssflux.codec.frame;

import com.google.errorprone.annotations.CheckReturnValue;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Consumer;
import org.dssflux.codec.bridge.PayloadCodec;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.value.ProcessName;
import org.jspecify.annotations.Nullable;

/** How values are framed and which limits apply. Immutable: start from {@link #defaults()}. */
@CheckReturnValue
public final class FrameOptions {
    private static final FrameOptions DEFAULTS = new FrameOptions();
    private static final int MAX_FRAME_LIMIT = 1 << 30;

    Framing framing = Framing.OOB;
    ByteOrder nameOrder = ByteOrder.LITTLE_ENDIAN;
    ProcessName origin = FrameHeader.NO_NAME;
    ProcessName destination = FrameHeader.NO_NAME;
    private int maxFrameBytes = 64 * 1024 * 1024;
    private int maxDepth = PayloadCodec.DEFAULT_MAX_DEPTH;
    boolean skipsOtherFrames;
    boolean splitsFrames;
    boolean writesSchemaFrame;
    Encoding encoding = Encoding.DSS;

    @Nullable
    Schema writerSchema;

    ByteBufAllocator allocator = ByteBufAllocator.DEFAULT;

    /** 0 until it is set. */
    private long maxDecodedBytes;

    private FrameOptions() {}

    /** Returns Open MPI's header with little-endian names of zero, frames up to 64 MiB and nesting up to 100. */
    public static FrameOptions defaults() {
        return DEFAULTS;
    }

    /** Sets what stands between payloads. */
    public FrameOptions withFraming(Framing framing) {
        return with(copy -> copy.framing = Objects.requireNonNull(framing));
    }

    /** Sets the byte order of the names in a header: big-endian for such hosts and for heterogeneous builds. */
    public FrameOptions withNameOrder(ByteOrder nameOrder) {
        return with(copy -> copy.nameOrder = Objects.requireNonNull(nameOrder));
    }

    /** Sets the names that the encoder writes. A {@link Frame} keeps its own. */
    public FrameOptions withNames(ProcessName origin, ProcessName destination) {
        return with(copy -> {
            copy.origin = Objects.requireNonNull(origin);
            copy.destination = Objects.requireNonNull(destination);
        });
    }

    /** Sets the largest payload, up to 1 GiB, in both directions. Without framing it limits each value. */
    public FrameOptions withMaxFrameBytes(int bytes) {
        if (bytes < 1 || bytes > MAX_FRAME_LIMIT) {
            throw new IllegalArgumentException("the frame limit must be 1 to " + MAX_FRAME_LIMIT + ", but is " + bytes);
        }
        return with(copy -> copy.maxFrameBytes = bytes);
    }

    /**
     * Sets the most heap that the decoder lets one value take, by an estimate: its bytes on the wire, and an overhead for
     * each object in its lists. A value without lists, such as a blob or an array, is bounded by the frame limit alone.
     */
    public FrameOptions withMaxDecodedBytes(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("the limit on a decoded value must be 1 or more, but is " + bytes);
        }
        return with(copy -> copy.maxDecodedBytes = bytes);
    }

    /** Sets how deep records and buffers may nest. */
    public FrameOptions withMaxDepth(int depth) {
        if (depth < 1) {
            throw new IllegalArgumentException("the nesting limit must be 1 or more, but is " + depth);
        }
        return with(copy -> copy.maxDepth = depth);
    }

    /** Makes the decoder pass over handshakes and frames of other tags, which are otherwise an error. */
    public FrameOptions withOtherFramesSkipped() {
        return with(copy -> copy.skipsOtherFrames = true);
    }

    /** Makes the encoder cut its output into chunks of at most 16 KiB. Otherwise a chunk is whole frames. */
    public FrameOptions withFramesSplit() {
        return with(copy -> copy.splitsFrames = true);
    }

    /** Sets the encoding, which both ends must agree on unless a schema frame tells it. The compact one needs framing. */
    public FrameOptions withEncoding(Encoding encoding) {
        return with(copy -> copy.encoding = Objects.requireNonNull(encoding));
    }

    /** Makes the encoder start with a {@link SchemaFrame}, so that another version can read its output. Only Open MPI's header has room for one. */
    public FrameOptions withSchemaFrame() {
        return with(copy -> copy.writesSchemaFrame = true);
    }

    /** Tells the decoder which version wrote its input, for input that has no schema frame to say so. */
    public FrameOptions withWriterSchema(Schema schema) {
        return with(copy -> copy.writerSchema = Objects.requireNonNull(schema));
    }

    /** Sets where the encoder's chunks come from. */
    public FrameOptions withAllocator(ByteBufAllocator allocator) {
        return with(copy -> copy.allocator = Objects.requireNonNull(allocator));
    }

    /** Returns what stands between payloads. */
    public Framing framing() {
        return framing;
    }

    /** Returns the largest payload. */
    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    /** Returns the limit on a decoded value. Unless set, it is 96 MiB, or one and a half times the frame limit if that is more. */
    public long maxDecodedBytes() {
        return maxDecodedBytes > 0
                ? maxDecodedBytes
                : Math.max(PayloadCodec.DEFAULT_MAX_DECODED_BYTES, maxFrameBytes * 3L / 2);
    }

    /** Returns how deep records and buffers may nest. */
    public int maxDepth() {
        return maxDepth;
    }

    private FrameOptions with(Consumer<FrameOptions> change) {
        FrameOptions copy = new FrameOptions();
        copy.framing = framing;
        copy.nameOrder = nameOrder;
        copy.origin = origin;
        copy.destination = destination;
        copy.maxFrameBytes = maxFrameBytes;
        copy.maxDepth = maxDepth;
        copy.maxDecodedBytes = maxDecodedBytes;
        copy.skipsOtherFrames = skipsOtherFrames;
        copy.splitsFrames = splitsFrames;
        copy.allocator = allocator;
        copy.writesSchemaFrame = writesSchemaFrame;
        copy.encoding = encoding;
        copy.writerSchema = writerSchema;
        change.accept(copy);
        return copy;
    }
}
