package org.dssflux.codec.flux;

import com.google.errorprone.annotations.CheckReturnValue;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Reads and writes files of frames. The blocking calls run on {@link Schedulers#boundedElastic()}. The file system's
 * failure is signalled as the {@link IOException} that it is; {@code block()} throws that as the cause of an unchecked one.
 */
@CheckReturnValue
public final class DssFiles {
    private static final int READ_BYTES = 64 * 1024;

    private DssFiles() {}

    /** Returns {@link #read(Path, Topic, FrameOptions)} with the default options. */
    public static <T> Flux<T> read(Path file, Topic<T> topic) {
        return read(file, topic, FrameOptions.defaults());
    }

    /**
     * Emits a file's values, reading only as far as demand needs. It fails with an {@link IOException}, a
     * {@link DssFormatException} or a {@link SchemaMismatchException}, and closes the file however it ends.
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
     * Creates or replaces a file, and completes once all values are on the disk. They go to a draft beside the file, which
     * takes its place only then: a write that fails or is cancelled leaves the file as it was. A new file is its owner's
     * alone, and a replaced one keeps its permissions. A symbolic link is followed; a pipe or device is written directly,
     * and so is a descriptor such as {@code /dev/stdout}, wherever it leads.
     *
     * <p>With the default framing the file starts with its schema, so that a later version of the record reads it, and another
     * type is refused. The other framings, which are for C programs, stay bare.
     *
     * <p>An {@code onErrorContinue} after this has no effect on it. To skip bad values, put one on {@code values}.
     */
    public static <T> Mono<Void> write(Path file, Topic<T> topic, Publisher<? extends T> values, FrameOptions options) {
        // Heap chunks that nothing pools can be dropped from the queue between the threads.
        FrameOptions unpooled = options.withAllocator(new UnpooledByteBufAllocator(false));
        if (options.framing() == Framing.OOB) {
            unpooled = unpooled.withSchemaFrame();
        }
        Flux<ByteBuf> chunks = DssFlux.encode(topic, unpooled)
                .apply(Flux.from(values))
                .publishOn(Schedulers.boundedElastic(), true, 1);
        return Mono.using(() -> Destination.open(file), out -> write(chunks, out))
                .subscribeOn(Schedulers.boundedElastic())
                .onErrorStop();
    }

    private static Mono<Void> write(Flux<ByteBuf> chunks, Destination out) {
        AtomicBoolean cancelled = new AtomicBoolean();
        return chunks.<Void>handle((chunk, sink) -> {
                    try {
                        out.write(chunk);
                    } catch (IOException e) {
                        sink.error(e);
                    } finally {
                        chunk.release();
                    }
                })
                .then(Mono.<Void>fromCallable(() -> {
                    out.commit();
                    return null;
                }))
                // Cancelling closes the file under a write, and nobody is left to hear of that.
                .onErrorComplete(error -> cancelled.get())
                .doOnCancel(() -> cancelled.set(true));
    }
}
