package org.dssflux.codec.flux;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Reads and writes files of frames. The blocking calls run on {@link Schedulers#boundedElastic()}. The file system's
 * failure is signalled as the {@link IOException} that it is; {@code block()} throws that as the cause of an unchecked one.
 */
public final class DssFiles {
    private static final int READ_BYTES = 64 * 1024;

    private DssFiles() {}

    /** Returns {@link #read(Path, Topic, FrameOptions)} with the default options. */
    public static <T> Flux<T> read(Path file, Topic<T> topic) {
        return read(file, topic, FrameOptions.defaults());
    }

    /**
     * Emits a file's values, reading only as far as demand needs. It fails with an {@link IOException} or a
     * {@link DssFormatException}, and closes the file however it ends.
     */
    public static <T> Flux<T> read(Path file, Topic<T> topic, FrameOptions options) {
        return Flux.using(() -> Files.newInputStream(file), DssFiles::chunks)
                .transform(DssFlux.decode(topic, options))
                .subscribeOn(Schedulers.boundedElastic());
    }

    private static Flux<ByteBuf> chunks(InputStream in) {
        byte[] reused = new byte[READ_BYTES];
        return Flux.generate(sink -> {
            try {
                // The decoder is done with one chunk before it asks for the next.
                int length = in.read(reused);
                if (length < 0) {
                    sink.complete();
                } else {
                    sink.next(Unpooled.wrappedBuffer(reused, 0, length));
                }
            } catch (IOException e) {
                sink.error(e);
            }
        });
    }

    /** Returns {@link #write(Path, Topic, Publisher, FrameOptions)} with the default options. */
    public static <T> Mono<Void> write(Path file, Topic<T> topic, Publisher<? extends T> values) {
        return write(file, topic, values, FrameOptions.defaults());
    }

    /**
     * Creates or replaces a file, and completes once all values are written and it is closed. If the source fails,
     * the file keeps the values before the error. Cancelling closes it wherever it is.
     */
    public static <T> Mono<Void> write(Path file, Topic<T> topic, Publisher<? extends T> values, FrameOptions options) {
        // Heap chunks that nothing pools can be dropped from the queue between the threads.
        FrameOptions unpooled = options.withAllocator(new UnpooledByteBufAllocator(false));
        return Mono.using(
                        () -> Files.newOutputStream(file),
                        out -> DssFlux.encode(topic, unpooled)
                                .apply(Flux.from(values))
                                .publishOn(Schedulers.boundedElastic(), true, 1)
                                .<Void>handle((chunk, sink) -> {
                                    try {
                                        chunk.readBytes(out, chunk.readableBytes());
                                    } catch (IOException e) {
                                        sink.error(e);
                                    } finally {
                                        chunk.release();
                                    }
                                })
                                .then())
                .subscribeOn(Schedulers.boundedElastic());
    }
}
