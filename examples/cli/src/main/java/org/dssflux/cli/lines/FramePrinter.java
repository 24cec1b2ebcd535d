package org.dssflux.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.feed.LogBatch;
import org.jspecify.annotations.Nullable;

/** Prints what {@code dss decode} has read. Not thread-safe. */
final class FramePrinter {
    enum Style {
        /** Message lines, and records with their field names. */
        NAMES,
        /** Message lines that {@code dss encode} takes. */
        FRAMES,
        /** DSS's print form. */
        TEXT
    }

    private final Terminal terminal;
    private final JsonGenerator out;
    private final Function<Frame, PayloadSchema> schemas;
    private final Style style;

    /** For files whose schemas are frames among the others. A log's batch brings its own. */
    private final NamedValues named = new NamedValues();

    private @Nullable SchemaFrame lastDescription;

    /** The progress line reads it on another thread. */
    private final AtomicLong frames = new AtomicLong();

    FramePrinter(Terminal terminal, JsonGenerator out, Function<Frame, PayloadSchema> schemas, Style style) {
        this.terminal = terminal;
        this.out = out;
        this.schemas = schemas;
        this.style = style;
    }

    /** Returns how many frames it has printed. Each value of a log's batch counts as one. */
    long frames() {
        return frames.get();
    }

    void print(LogBatch batch) throws IOException {
        SchemaFrame description = batch.schema().orElse(null);
        if (description != null && style == Style.NAMES && NamedValues.applies(description)) {
            Topic<?> topic = topicOf(description);
            if (topic != null) {
                for (Object value : batch.values(topic)) {
                    NamedValues.writeLine(description, value, out);
                    frames.incrementAndGet();
                }
                return;
            }
        } else if (description != null && style == Style.FRAMES) {
            describe(description);
        }
        for (Frame frame : batch.values(Topic.frames())) {
            if (description != null || style != Style.NAMES || !named.writeLines(frame, out)) {
                print(frame);
            }
            frames.incrementAndGet();
        }
    }

    /** Returns null for a hand-made type, which only its own codec can read. */
    private static @Nullable Topic<?> topicOf(SchemaFrame description) {
        try {
            return NamedValues.topicOf(description);
        } catch (SchemaMismatchException handMade) {
            return null;
        }
    }

    /** Prints the schema's frame, so that what {@code dss encode} makes of the lines has its field names too. */
    private void describe(SchemaFrame stored) throws IOException {
        if (NamedValues.applies(stored) && !stored.equals(lastDescription)) {
            lastDescription = stored;
            print(new SchemaFrame(stored.tag(), stored.name(), stored.mode(), Encoding.DSS, stored.schema()).toFrame());
        }
    }

    private void print(Frame frame) throws IOException {
        Message message = schemas.apply(frame)
                .decode(frame, why -> terminal.note("dss decode: frame " + (frames() + 1) + ": " + why));
        if (style != Style.TEXT) {
            message.writeLine(out);
            return;
        }
        for (String lines : message.printForm()) {
            terminal.out().write((lines.endsWith("\n") ? lines : lines + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }
}
