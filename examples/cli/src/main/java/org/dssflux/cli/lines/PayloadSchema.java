package org.dssflux.cli.lines;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameType;
import org.jspecify.annotations.Nullable;

/** What is known of the types on each tag, and so which payloads can be shown as items. */
public final class PayloadSchema {
    private static final DssCodec<List<Item<?>>> DESCRIBED = Item.codec(Types.registry());

    private final Map<Integer, PayloadLayout> byTag;
    private final @Nullable PayloadLayout otherTags;

    PayloadSchema(Map<Integer, PayloadLayout> byTag, @Nullable PayloadLayout otherTags) {
        this.byTag = Map.copyOf(byTag);
        this.otherTags = otherTags;
    }

    /** Returns this schema with another layout on one tag. */
    PayloadSchema with(int tag, PayloadLayout layout) {
        Map<Integer, PayloadLayout> layouts = new HashMap<>(byTag);
        layouts.put(tag, layout);
        return new PayloadSchema(layouts, otherTags);
    }

    /** Decodes a frame as far as possible. If its types were known and do not fit, {@code misfit} is told why. */
    public Message decode(Frame frame, Consumer<String> misfit) {
        Message message = read(frame, misfit);
        List<Item<?>> items = message.items();
        return items == null ? message : new Message(frame, items, inflate(frame, items, misfit));
    }

    private Message read(Frame frame, Consumer<String> misfit) {
        if (frame.payload().size() == 0) {
            return new Message(frame, List.of());
        }
        PayloadLayout layout = layoutOf(frame);
        if (layout == null) {
            return new Message(frame, null);
        }
        try {
            DssReader reader = new DssBuffer(Mode.of(frame.payload()), frame.payload()).reader();
            List<Item<?>> items = layout.read(reader);
            if (reader.hasRemaining()) {
                throw new DssException("at offset " + reader.offset() + ": expected the end, found more bytes");
            }
            return new Message(frame, items);
        } catch (DssException e) {
            misfit.accept("the payload on tag " + Integer.toUnsignedString(frame.tag()) + " is shown as hex: "
                    + e.getMessage());
            return new Message(frame, null);
        }
    }

    private @Nullable Message inflate(Frame frame, List<Item<?>> items, Consumer<String> misfit) {
        try {
            return Inflation.of(frame.tag(), items)
                    .map(inner -> with(frame.tag(), inner.layout())
                            .read(MessageReader.frame(frame.header(), inner.payload()), misfit))
                    .orElse(null);
        } catch (DssException e) {
            misfit.accept("the payload on tag " + frame.tag() + " is not inflated: " + e.getMessage());
            return null;
        }
    }

    private @Nullable PayloadLayout layoutOf(Frame frame) {
        FrameType type = frame.header().type();
        if (type == FrameType.IDENT || type == FrameType.PROBE) {
            return null;
        }
        if (Mode.of(frame.payload()) == Mode.DESCRIBED) {
            return payload -> payload.read(DESCRIBED);
        }
        return byTag.getOrDefault(frame.tag(), otherTags);
    }
}
