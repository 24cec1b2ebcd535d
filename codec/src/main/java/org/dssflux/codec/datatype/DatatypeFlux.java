package org.dssflux.codec.datatype;

import com.google.errorprone.annotations.CheckReturnValue;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Items in memory as a stream of external32 bytes, in either direction: as Netty buffers for a file or
 * socket, or as {@code byte[]} slices for a topic.
 *
 * <pre>{@code
 * Topic<byte[]> GRID = Topic.of(300, DssTypes.BYTE_ARRAY);
 * peer.send(GRID, DatatypeFlux.of(source, 1, box).packSlices());
 * server.onStream(GRID, (peer, slices) -> DatatypeFlux.of(target, 1, box).unpackSlices(slices));
 * }</pre>
 *
 * <p>This object is immutable, and each subscription has its own {@link Convertor}. The memory is borrowed
 * from subscription to the last signal. Conversion runs on the thread that requests or delivers a chunk.
 */
@CheckReturnValue
public final class DatatypeFlux {
    private static final int DEFAULT_CHUNK_BYTES = 64 * 1024;

    private final Items items;
    private final int chunkBytes;
    private final ByteBufAllocator allocator;

    private DatatypeFlux(Items items, int chunkBytes, ByteBufAllocator allocator) {
        this.items = items;
        this.chunkBytes = chunkBytes;
        this.allocator = allocator;
    }

    /**
     * Returns the operators for {@code count} items of a type in a memory.
     *
     * @throws DatatypeException {@code COUNT}, {@code TYPE}, {@code ARG} or {@code BUFFER}, as {@link External32} does
     */
    public static DatatypeFlux of(Memory memory, long count, Datatype type) {
        return new DatatypeFlux(Items.of(memory, count, type), DEFAULT_CHUNK_BYTES, ByteBufAllocator.DEFAULT);
    }

    /**
     * Sets the length of every packed chunk or slice but the last. The default is 64 KiB.
     *
     * @throws IllegalArgumentException if it is not positive
     */
    public DatatypeFlux withChunkBytes(int bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("the chunk size must be positive, but is " + bytes);
        }
        return new DatatypeFlux(items, bytes, allocator);
    }

    /** Sets where {@link #pack()} gets its buffers. The default is Netty's. */
    public DatatypeFlux withAllocator(ByteBufAllocator allocator) {
        return new DatatypeFlux(items, chunkBytes, Objects.requireNonNull(allocator, "allocator"));
    }

    /** Returns the length of the stream in bytes. */
    public long length() {
        return items.plan().length;
    }

    /**
     * Packs one chunk for each that is requested, and none ahead, so a cancel leaves nothing to clean up.
     * The subscriber owns each buffer and must release it. A {@link ConversionException} takes the place of the chunk
     * that has the value.
     */
    public Flux<ByteBuf> pack() {
        return generate(this::nextBuffer);
    }

    /** Packs as {@link #pack()} does, into new arrays, which is what a topic of BYTE items sends. */
    public Flux<byte[]> packSlices() {
        return generate((convertor, bytes) -> {
            byte[] slice = new byte[bytes];
            convertor.step(ByteBuffer.wrap(slice));
            return slice;
        });
    }

    /**
     * Unpacks chunks that are cut anywhere, each before the next is taken, and completes when they do. Every
     * buffer is released, also after a failure or cancel; so give it {@code receive().retain()} in Reactor Netty.
     * Cancelling cancels the source. Values that arrived whole until then stay stored.
     *
     * <p>It fails with the source's error, or with a {@link DatatypeException}: {@code TRUNCATE} if the
     * chunks end early or go on beyond the stream's length, {@code BUFFER} if the memory is read-only,
     * {@code CONVERSION} if a value does not fit.
     */
    public Mono<Void> unpack(Publisher<? extends ByteBuf> chunks) {
        return UnpackSubscriber.unpack(items, Flux.<ByteBuf>from(chunks), ByteBuf::nioBuffers, ByteBuf::release)
                .contextWrite(DatatypeFlux::releasingDiscarded);
    }

    /** Unpacks as {@link #unpack} does, from arrays, which is what a topic of BYTE items delivers. */
    public Mono<Void> unpackSlices(Publisher<byte[]> slices) {
        return UnpackSubscriber.unpack(
                items, Flux.from(slices), slice -> new ByteBuffer[] {ByteBuffer.wrap(slice)}, slice -> {});
    }

    /** Unlike {@code doOnDiscard}, this keeps buffers from the subscriber's hook, which might release them again. */
    private static Context releasingDiscarded(Context subscribers) {
        return Operators.enableOnDiscard(subscribers, (Object element) -> {
            if (!(element instanceof ByteBuf chunk)) {
                Operators.onDiscard(element, subscribers);
            } else if (chunk.refCnt() > 0) {
                chunk.release();
            }
        });
    }

    private <T> Flux<T> generate(BiFunction<Convertor, Integer, T> nextChunk) {
        if (length() == 0) {
            return Flux.empty();
        }
        Flux<T> chunks = Flux.generate(() -> new Convertor(items, true), (convertor, sink) -> {
            T chunk;
            try {
                chunk = nextChunk.apply(convertor, (int) Math.min(chunkBytes, convertor.remaining()));
            } catch (Throwable fault) {
                // Reactor would not signal an Error, such as that of a mapped file which has shrunk.
                sink.error(fault);
                return convertor;
            }
            sink.next(chunk);
            if (convertor.isComplete()) {
                sink.complete();
            }
            return convertor;
        });
        // A fused operator would take a failure here for its own, which onErrorContinue may skip.
        return chunks.hide();
    }

    private ByteBuf nextBuffer(Convertor convertor, int bytes) {
        ByteBuf chunk = allocator.buffer(bytes);
        try {
            convertor.step(chunk.nioBuffer(0, bytes));
            return chunk.writerIndex(bytes);
        } catch (RuntimeException | Error e) {
            chunk.release();
            throw e;
        }
    }
}
