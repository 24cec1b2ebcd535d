package org.dssflux.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.sync.FrameDecoder;
import org.dssflux.transport.proc.HostReport;

/** Prints the values of frames whose schema is known, as JSON objects with their field names. It keeps state for each tag. */
public final class NamedValues {
    /** Each has dictionaries and plans, and a file may name any number of tags. */
    private static final int MAX_TAGS = 1024;

    private record Reader(SchemaFrame description, FrameDecoder<?> decoder) {}

    private final Map<Integer, Reader> byTag = new HashMap<>();

    /** Tells whether values are printed by name. Others are printed as their frames' items. */
    public static boolean applies(SchemaFrame description) {
        return description.schema().hasNames() || description.encoding() == Encoding.COMPACT;
    }

    /** Returns the topic that reads such values without their classes. */
    public static Topic<?> topicOf(SchemaFrame description) {
        // Reports are stored as columns, which say little to a person.
        if (description.name().equals("dss.reports")) {
            return HostReport.TOPIC;
        }
        return Topic.of(description.tag(), description.schema().codec()).withMode(description.mode());
    }

    /** Says what the frames of a tag hold from now on. */
    public void learn(SchemaFrame description) {
        byTag.remove(description.tag());
        if (!applies(description)) {
            return;
        } else if (byTag.size() == MAX_TAGS) {
            throw new DssException("expected the schemas of at most " + MAX_TAGS + " topics, found more");
        }
        FrameOptions options =
                FrameOptions.defaults().withFraming(Framing.LENGTH).withEncoding(description.encoding());
        byTag.put(description.tag(), new Reader(description, new FrameDecoder<>(topicOf(description), options)));
    }

    /**
     * Learns from a schema frame, or writes a line for each value of a frame. Returns false if it knows nothing of the frame.
     *
     * @throws DssException if the frame is not what its schema says
     */
    public boolean writeLines(Frame frame, JsonGenerator out) throws IOException {
        Optional<SchemaFrame> description = SchemaFrame.from(frame);
        description.ifPresent(this::learn);
        Reader reader = frame.header().type() == FrameType.USER ? byTag.get(frame.tag()) : null;
        if (reader == null) {
            return description.isPresent();
        }
        ByteBuf bytes = Unpooled.wrappedBuffer(
                ByteBuffer.allocate(4).putInt(0, frame.payload().size()),
                frame.payload().asByteBuffer());
        for (Object value = reader.decoder.next(bytes); value != null; value = reader.decoder.next(bytes)) {
            writeLine(reader.description, value, out);
        }
        return true;
    }

    /** Writes the line of a value that {@link #topicOf} has read, with its line end. */
    public static void writeLine(SchemaFrame description, Object value, JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeNumberField("tag", Integer.toUnsignedLong(description.tag()));
        if (!description.name().isEmpty()) {
            out.writeStringField("topic", description.name());
        }
        out.writeFieldName("value");
        AnyValue.write(out, value);
        out.writeEndObject();
        out.writeRaw('\n');
    }
}
