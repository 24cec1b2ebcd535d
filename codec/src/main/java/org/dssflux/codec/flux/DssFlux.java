package org.dssflux.codec.flux;

import com.google.errorprone.annotations.CheckReturnValue;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import java.util.function.Function;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.dssflux.codec.internal.Unpacker;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;

/**
 * Operators between values and framed bytes, for {@link Flux#transform}. Each subscription has its own state.
 * Whatever a codec's functions or the source throw, even an {@link Error}, is signalled after the values before it.
 *
 * <pre>{@code
 * Flux<ByteBuf> bytes = samples.transform(DssFlux.encode(STATS));
 * Flux<ProcessStats> again = bytes.transform(DssFlux.decode(STATS));
 * }</pre>
 */
@CheckReturnValue
public final class DssFlux {
    private DssFlux() {}

    /** Returns {@link #encode(Topic, FrameOptions)} with the default options. */
    public static <T> Function<Publisher<T>, Flux<ByteBuf>> encode(Topic<T> topic) {
        return encode(topic, FrameOptions.defaults());
    }

    /**
     * Returns an operator that packs values into chunks of frames, which the subscriber must release.
     *
     * <p>It asks for one value at a time while it holds less than 16 KiB, and emits as soon as the source has
     * nothing more ready, so a lone value leaves at once. A source that blocks inside {@code request} looks
     * ready: move it to another thread with {@code subscribeOn}.
     *
     * <p>If the source fails, or a value cannot be packed, the values before it are emitted and then the error.
     * Cancelling cancels the source and drops what was packed.
     */
    public static <T> Function<Publisher<T>, Flux<ByteBuf>> encode(Topic<T> topic, FrameOptions options) {
        Objects.requireNonNull(topic, "topic");
        Objects.requireNonNull(options, "options");
        return values ->
                new Lifted<>(values, actual -> new EncodeSubscriber<>(actual, Packer.standingAlone(topic, options)));
    }

    /** Returns {@link #decode(Topic, FrameOptions)} with the default options. */
    public static <T> Function<Publisher<ByteBuf>, Flux<T>> decode(Topic<T> topic) {
        return decode(topic, FrameOptions.defaults());
    }

    /**
     * Returns an operator that unpacks values from bytes that are cut anywhere. It owns each buffer that it
     * receives and releases it, also on error and cancel; so give it {@code receive().retain()} in Reactor Netty.
     * It also releases the buffers that operators before it discard, and a {@code doOnDiscard} after it does not see those.
     * It reads one value ahead of demand.
     *
     * <p>Bad bytes, and input that ends inside a frame, give a {@link DssFormatException}. The whole values
     * before any error are emitted first.
     */
    public static <T> Function<Publisher<ByteBuf>, Flux<T>> decode(Topic<T> topic, FrameOptions options) {
        Objects.requireNonNull(topic, "topic");
        Objects.requireNonNull(options, "options");
        return chunks -> new Lifted<>(
                chunks, actual -> new DecodeSubscriber<>(actual, Unpacker.obeyingSchemaFrames(topic, options)));
    }

    private static final class Lifted<I, O> extends FluxOperator<I, O> {
        private final Function<CoreSubscriber<? super O>, DrainSubscriber<I, O>> subscriber;

        Lifted(Publisher<I> source, Function<CoreSubscriber<? super O>, DrainSubscriber<I, O>> subscriber) {
            super(Flux.from(source));
            this.subscriber = subscriber;
        }

        @Override
        public void subscribe(CoreSubscriber<? super O> actual) {
            subscriber.apply(actual).subscribeTo(source);
        }
    }
}
