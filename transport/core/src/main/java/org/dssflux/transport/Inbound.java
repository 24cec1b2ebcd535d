package org.dssflux.transport;

import java.util.Optional;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import reactor.core.publisher.Flux;

/**
 * The values of one stream, as its handler gets them. It takes one subscriber, whose demand is what slows the
 * sender. It completes only if the sender's source did. Cancelling it cancels that source.
 *
 * <p>It fails with a {@link StreamException} if the source fails, the sender cancels or the peer is lost, and with a
 * {@code DssFormatException} after the last value that can be decoded. A second subscriber gets an
 * {@link IllegalStateException}.
 *
 * @param <T> the values
 */
public abstract class Inbound<T> extends Flux<T> {
    /** For the transport, and for a test's stand-in. */
    protected Inbound() {}

    /**
     * Tells the sender that the next {@code count} values, in the order delivered, are stored. It may be called
     * from any thread, and has no effect on backpressure.
     *
     * @throws IllegalArgumentException if that would be more than were delivered
     */
    public abstract void confirm(long count);

    /** Returns how many values the sender has dropped so far. It is exact once the stream has completed. */
    public abstract long dropped();

    /** Returns the headers that the caller has set. */
    public CallHeaders headers() {
        return CallHeaders.NONE;
    }

    /**
     * Returns the sender's name for the topic and its schema, if it has a name or named components. With that, a handler of
     * {@link Topic#frames()} needs none of the sender's classes: {@link Schema#codec} reads its frames, which are always DSS.
     */
    public Optional<SchemaFrame> description() {
        return Optional.empty();
    }
}
