package org.dssflux.codec.bridge;

import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteOrder;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a topic and its frame options that have no public getter.
 *
 * @param ofFrames whether the values are undecoded frames, of whose payloads {@code payloads} gives the bytes
 * @param compact whether payloads are blocks that depend on those before them
 * @param schemaFrame the payload of the frame that comes first, if any
 * @param headerBytes the size of a frame's header, which is 0 without framing
 * @param cureForSize what to add to the message of a size limit
 */
public record FrameFormat(
        PayloadCodec payloads,
        boolean ofFrames,
        boolean onePerFrame,
        boolean sliced,
        boolean compact,
        @Nullable Bytes schemaFrame,
        String cureForSize,
        int headerBytes,
        ByteOrder nameOrder,
        ProcessName origin,
        ProcessName destination,
        boolean skipsOtherFrames,
        boolean splitsFrames,
        ByteBufAllocator allocator) {}
