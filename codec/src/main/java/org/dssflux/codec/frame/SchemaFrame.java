package org.dssflux.codec.frame;

import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.DssTypes.UINT8;

import java.util.Optional;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.value.Bytes;

/**
 * The frame, on {@link Topic#RESERVED_TAG}, by which a file says what the frames of one tag hold from there on. Decoders obey it
 * by themselves, so it is only of interest to tools that read {@link Topic#frames()}.
 *
 * @param tag the tag that it is about
 * @param name the topic's name, or an empty string
 * @param mode the mode of DSS payloads
 * @param encoding the encoding of the payloads
 * @param schema what the writer wrote
 */
public record SchemaFrame(int tag, String name, Mode mode, Encoding encoding, Schema schema) {
    /** The largest payload of such a frame. */
    public static final int MAX_BYTES = 3 * Schema.MAX_CHARS + 4096;

    /** The first item. The signals of the stream protocol have lower numbers. */
    private static final Bytes KIND = new DssWriter().write(UINT8, 64).unload().bytes();

    private static final int PLAIN = 0;
    private static final int DESCRIBED = 1;
    private static final int COMPACT = 2;

    /** Describes what a topic writes. */
    public static SchemaFrame of(Topic<?> topic, Encoding encoding) {
        return new SchemaFrame(topic.tag(), topic.name().orElse(""), topic.mode(), encoding, topic.describe());
    }

    /**
     * Reads a frame, if it is of this kind. Items that a later release may add at its end are passed over.
     *
     * @throws DssFormatException if it is of this kind, but damaged
     */
    public static Optional<SchemaFrame> from(Frame frame) {
        Bytes payload = frame.payload();
        if (frame.tag() != Topic.RESERVED_TAG
                || payload.size() < KIND.size()
                || !payload.asByteBuffer().limit(KIND.size()).equals(KIND.asByteBuffer())) {
            return Optional.empty();
        }
        DssReader in = new DssReader(payload.toArray(), KIND.size(), payload.size() - KIND.size(), Mode.PLAIN);
        int tag = in.read(UINT32).intValue();
        String name = in.read(STRING);
        int format = in.read(UINT8);
        String text = in.read(STRING);
        try {
            if (format > COMPACT) {
                throw new IllegalArgumentException(
                        "expected an encoding that this release knows, found number " + format);
            }
            return Optional.of(new SchemaFrame(
                    tag,
                    name,
                    format == DESCRIBED ? Mode.DESCRIBED : Mode.PLAIN,
                    format == COMPACT ? Encoding.COMPACT : Encoding.DSS,
                    Schema.parse(text)));
        } catch (IllegalArgumentException e) {
            throw new DssFormatException(
                    DssFormatException.Reason.INVALID, in.offset(), e.getMessage() + ", in a schema frame");
        }
    }

    /** Returns the frame. */
    public Frame toFrame() {
        int format = encoding == Encoding.COMPACT ? COMPACT : mode == Mode.DESCRIBED ? DESCRIBED : PLAIN;
        DssWriter out = new DssWriter()
                .append(new DssBuffer(Mode.PLAIN, KIND))
                .write(UINT32, Integer.toUnsignedLong(tag))
                .write(STRING, name)
                .write(UINT8, format)
                .write(STRING, schema.toString());
        return Frame.of(Topic.RESERVED_TAG, out.unload().bytes());
    }
}
