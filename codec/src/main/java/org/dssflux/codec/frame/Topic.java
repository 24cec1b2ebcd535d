package org.dssflux.codec.frame;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.Locale;
import java.util.Objects;
import org.dssflux.codec.bridge.Bridge;
import org.dssflux.codec.bridge.FrameFormat;
import org.dssflux.codec.buffer.ArrayType;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.jspecify.annotations.Nullable;

/**
 * An RML tag and what it carries. Immutable.
 *
 * <ul>
 *   <li>A topic of a {@link DssType} writes items of count 1, many to a frame, and reads items of any count.
 *   <li>A topic of an {@link ArrayType} writes an item for each array, and emits an array for each item.
 *   <li>A topic of any other codec writes and reads one whole message a frame, as a C handler expects.
 *   <li>A topic of {@linkplain #frames(int) frames} leaves the payloads as they are.
 * </ul>
 *
 * @param <T> the values
 */
@CheckReturnValue
public final class Topic<T> {
    /** The tag of the stream protocol's own signals, which no topic may use. */
    public static final int RESERVED_TAG = 0x44535346;

    private static final Topic<Frame> ANY_FRAMES =
            new Topic<>(RESERVED_TAG, null, Mode.PLAIN, Reals.EXACT, true, false);

    static {
        Bridge.openTopics((topic, options) -> ((Topic<?>) topic).format((FrameOptions) options));
    }

    private final int tag;

    /** Null for a topic of frames. */
    private final @Nullable DssCodec<T> codec;

    private final Reals reals;
    private final boolean onePerFrame;
    private final boolean sliced;
    private final Mode mode;
    private final String schema;

    private Topic(int tag, @Nullable DssCodec<T> codec, Mode mode, Reals reals, boolean onePerFrame, boolean sliced) {
        this.tag = tag;
        this.codec = codec;
        this.mode = Objects.requireNonNull(mode, "mode");
        this.reals = Objects.requireNonNull(reals, "reals");
        this.onePerFrame = onePerFrame;
        this.sliced = sliced;
        String own = codec == null ? "*" : codec.schema();
        this.schema = codec instanceof ArrayType ? own.replace("[]", "") : own;
    }

    /** Returns a topic in plain mode. Open MPI's own tags are below 100. */
    public static <T> Topic<T> of(int tag, DssCodec<T> codec) {
        return new Topic<>(checked(tag), Objects.requireNonNull(codec), Mode.PLAIN, Reals.EXACT, !isRun(codec), false);
    }

    /** Returns a topic of the undecoded frames on one tag. */
    public static Topic<Frame> frames(int tag) {
        return new Topic<>(checked(tag), null, Mode.PLAIN, Reals.EXACT, true, false);
    }

    /** Returns the topic of undecoded frames of every type and tag. */
    public static Topic<Frame> frames() {
        return ANY_FRAMES;
    }

    private static int checked(int tag) {
        if (tag == RESERVED_TAG) {
            throw new IllegalArgumentException("tag " + RESERVED_TAG + " is reserved for the stream protocol");
        }
        return tag;
    }

    private static boolean isRun(@Nullable DssCodec<?> codec) {
        return codec instanceof DssType || codec instanceof ArrayType;
    }

    /** Returns this topic in another mode. */
    public Topic<T> withMode(Mode mode) {
        return new Topic<>(tag, codec, mode, reals, onePerFrame, sliced);
    }

    /** Returns this topic with another way of writing reals. A {@link MessageCodec} keeps its own. */
    public Topic<T> withReals(Reals reals) {
        return new Topic<>(tag, codec, mode, reals, onePerFrame, sliced);
    }

    /** Returns this topic with a frame for each value, for a C handler that unpacks just one. */
    public Topic<T> withOneValuePerFrame() {
        return new Topic<>(tag, codec, mode, reals, true, sliced);
    }

    /**
     * Returns this array topic for arrays that are too large to hold. The numbers arrive in order, in slices of at most
     * 16 KiB on the wire, and nothing shows where an array ended. An array above the frame limit is sent in parts.
     *
     * @throws IllegalStateException if the codec is no {@link ArrayType}
     */
    public Topic<T> withSlices() {
        if (!(codec instanceof ArrayType)) {
            throw new IllegalStateException("only a topic of an array type has slices, not " + this);
        }
        return new Topic<>(tag, codec, mode, reals, onePerFrame, true);
    }

    private FrameFormat format(FrameOptions options) {
        return new FrameFormat(
                Bridge.payloads(codec == null ? DssTypes.REST : codec, mode, reals),
                codec == null,
                onePerFrame,
                sliced,
                codec instanceof ArrayType && !sliced ? "; withSlices() on both ends carries an array of any size" : "",
                options.framing.headerBytes,
                options.nameOrder,
                options.origin,
                options.destination,
                options.skipsOtherFrames,
                options.splitsFrames,
                options.allocator);
    }

    /** Tells whether this is {@link #frames()}, which has no tag of its own. */
    public boolean isAnyTag() {
        return tag == RESERVED_TAG;
    }

    /** Returns the tag, as its 32 bits. */
    public int tag() {
        return tag;
    }

    /** Returns the mode. */
    public Mode mode() {
        return mode;
    }

    /**
     * Returns what a frame holds, as text: a type's schema for a run of values or arrays of that type, a
     * {@linkplain DssCodec#schema message's schema}, or {@code *} for anything.
     */
    public String schema() {
        return schema;
    }

    @Override
    public String toString() {
        if (codec == null) {
            return isAnyTag() ? "frames of any tag" : "frames on tag " + Integer.toUnsignedString(tag);
        }
        return "tag " + Integer.toUnsignedString(tag) + " (" + mode.name().toLowerCase(Locale.ROOT) + " " + schema()
                + ")";
    }
}
