package org.dssflux.cli.relay;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dssflux.cli.lines.NamedValues;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.feed.Log;
import reactor.core.publisher.Mono;

/** What a sender says of its values, by which a listener needs none of their classes. */
final class Descriptions {
    private Descriptions() {}

    /** Returns a stream's description, if its values can be read by name. If names are of no use, {@code note} is told why. */
    static Optional<SchemaFrame> of(Inbound<Frame> frames, Consumer<String> note) {
        Optional<SchemaFrame> description = frames.description().filter(NamedValues::applies);
        try {
            description.ifPresent(NamedValues::topicOf);
            return description;
        } catch (SchemaMismatchException e) {
            note.accept("a stream is taken without the names of its fields: " + e.getMessage());
            return Optional.empty();
        }
    }

    /** Stores the values as their sender's own topic would, so each batch has its schema, whoever else uses the tag. */
    static Mono<Void> append(Log log, SchemaFrame description, List<Frame> frames) {
        return append(log, description, description.schema().codec(), frames);
    }

    private static <T> Mono<Void> append(Log log, SchemaFrame description, DssCodec<T> codec, List<Frame> frames) {
        List<T> values = new ArrayList<>(frames.size());
        for (Frame frame : frames) {
            DssReader payload = new DssReader(frame.payload().toArray(), description.mode());
            do {
                values.add(payload.read(codec));
            } while (payload.hasRemaining() && payload.offset() > 0);
        }
        Topic<T> topic = description.name().isEmpty()
                ? Topic.of(description.tag(), codec)
                : Topic.of(description.name(), codec).withTag(description.tag());
        return log.append(topic.withMode(description.mode()), values);
    }
}
