package org.dssflux.transport.feed;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.log.LogCursor;
import org.jspecify.annotations.Nullable;

/** Values that lie together in a log, undecoded. A frame from before the file became a log is a batch of one. Immutable. */
public final class LogBatch {
    private final LogCursor.Found found;

    LogBatch(LogCursor.Found found) {
        this.found = found;
    }

    /** Returns how many values the log had before these, deleted ones included. A follower can go on from there. */
    public long offset() {
        return found.offset();
    }

    /** Returns the segment that holds it. */
    public Path file() {
        return found.file();
    }

    /** Returns the byte of that file at which it starts. */
    public long place() {
        return found.place();
    }

    /** Returns how many values it has. */
    public int count() {
        return found.block().count();
    }

    /** Returns the feed that brought them, unless they were appended. */
    public Optional<FeedId> feed() {
        return found.feed().isEmpty() ? Optional.empty() : Optional.of(explained(() -> FeedId.parse(found.feed())));
    }

    /** Returns the first value's number in its feed, or without one its offset. */
    public long first() {
        return found.block().first();
    }

    /** Returns when the first value was taken from its source, by its sender's clock. A bare frame has the start of 1970. */
    public Instant time() {
        return Instant.ofEpochMilli(found.block().millis());
    }

    /** Returns the tag of the topic that wrote them. That of {@link Topic#frames()} says that each frame has its own. */
    public int tag() {
        return found.block().format().tag();
    }

    /** Returns the name and schema of the topic that wrote them, unless they were given as frames. */
    public Optional<SchemaFrame> schema() {
        return explained(() -> BlockUnpacker.schemaOf(found.block().format()));
    }

    /**
     * Decodes the values that are on a topic's tag, by the rules for versions. {@link Topic#frames()} reads any batch, and
     * gives compact values as DSS, one in each frame.
     *
     * @throws DssException if the topic cannot read them; the message names the file and the place
     */
    public <T> List<T> values(Topic<T> topic) {
        return values(new BlockUnpacker<>(topic));
    }

    /**
     * Returns {@link #values} for the batches of one log in their order. It prepares for each schema only once, and obeys the
     * schema frames among bare frames. Not thread-safe.
     */
    @CheckReturnValue
    public static <T> Function<LogBatch, List<T>> reader(Topic<T> topic) {
        BlockUnpacker<T> unpacker = new BlockUnpacker<>(topic);
        return batch -> batch.values(unpacker);
    }

    <T> List<T> values(BlockUnpacker<T> unpacker) {
        return explained(() -> {
            List<T> values = new ArrayList<>();
            unpacker.unpackNext(found.block(), values::add);
            return values;
        });
    }

    /** Describes a topic of its values that is not on this tag, and where it is, if there is one. */
    @Nullable
    String topicOtherThan(int wanted) {
        Stream<Integer> tags =
                tag() == Topic.RESERVED_TAG ? values(Topic.frames()).stream().map(Frame::tag) : Stream.of(tag());
        return tags.filter(tag -> tag != wanted && tag != Topic.RESERVED_TAG)
                .findFirst()
                .map(tag -> schema().map(SchemaFrame::name)
                        .filter(name -> !name.isEmpty())
                        .map(name -> "topic \"" + Text.printable(Text.truncate(name, 255)) + '"')
                        .orElse("tag " + Integer.toUnsignedString(tag)))
                .map(topic -> topic + " in " + this)
                .orElse(null);
    }

    private <R> R explained(Supplier<R> reading) {
        try {
            return reading.get();
        } catch (DssException | IllegalArgumentException e) {
            throw new DssException("cannot read " + this + ": " + e.getMessage(), e);
        }
    }

    @Override
    public String toString() {
        return "the batch at byte " + found.place() + " of "
                + Text.printable(found.file().toString());
    }
}
