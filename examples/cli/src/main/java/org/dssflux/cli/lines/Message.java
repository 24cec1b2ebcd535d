package org.dssflux.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.json.Records;
import org.dssflux.cli.json.Scalars;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.jspecify.annotations.Nullable;

/**
 * A frame as it is shown.
 *
 * @param frame the frame
 * @param items what its payload holds, or null if that is not known
 * @param inflated what the compressed data at the end of its items holds, if there is any
 */
public record Message(
        Frame frame,
        @Nullable List<Item<?>> items,
        @Nullable Message inflated) {
    /** Creates a message with nothing compressed in it. */
    public Message(Frame frame, @Nullable List<Item<?>> items) {
        this(frame, items, null);
    }

    /** Writes the message line, with its line end. */
    public void writeLine(JsonGenerator out) throws IOException {
        FrameHeader header = frame.header();
        Mode mode = Mode.of(frame.payload());
        out.writeStartObject();
        out.writeNumberField("tag", Integer.toUnsignedLong(header.tag()));
        out.writeStringField("type", Json.wordOf(header.type()));
        Records.NAME.writeField(out, "origin", header.origin());
        Records.NAME.writeField(out, "destination", header.destination());
        out.writeNumberField("length", header.length());
        out.writeStringField("mode", Json.wordOf(mode));
        writeContents(out, mode);
        if (inflated != null) {
            out.writeObjectFieldStart("inflated");
            inflated.writeContents(out, Mode.of(inflated.frame.payload()));
            out.writeEndObject();
        }
        out.writeEndObject();
        out.writeRaw('\n');
    }

    private void writeContents(JsonGenerator out, Mode mode) throws IOException {
        if (items != null) {
            Types.ITEM.list().writeField(out, "items", items);
        }
        if (items == null || !Payloads.pack(items, mode, Reals.EXACT).equals(frame.payload())) {
            Scalars.HEX.writeField(out, "payload", frame.payload());
        }
    }

    /** Returns a heading, then each value in DSS's print form. */
    List<String> printForm() {
        FrameHeader header = frame.header();
        List<String> lines = new ArrayList<>();
        lines.add(header.type() + " from " + header.origin() + " to " + header.destination() + ", tag "
                + Integer.toUnsignedString(header.tag()) + ", " + header.length() + " bytes");
        if (items == null) {
            lines.add(" Payload: " + frame.payload().toHex());
        } else {
            items.forEach(item -> lines.addAll(item.print(" ")));
        }
        if (inflated != null) {
            List<String> inner = inflated.printForm();
            lines.add(" Inflated to " + inflated.frame.payload().size() + " bytes:");
            lines.addAll(inner.subList(1, inner.size()));
        }
        return lines;
    }
}
