package org.dssflux.cli.collect;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.lines.Message;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.TypeRegistry;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;

/** Keeps reports as frames in a file, as message lines, or both. Thread-safe. */
final class Archive implements Closeable {
    private static final DssCodec<List<Item<?>>> ITEMS = Item.codec(TypeRegistry.builtIn());

    private final @Nullable Path path;
    private final @Nullable OutputStream file;
    private final @Nullable JsonGenerator lines;

    /** The file is added to, so that a restarted collector destroys nothing. */
    Archive(@Nullable Path path, @Nullable OutputStream lines) throws IOException {
        this.path = path;
        this.file = path == null ? null : new FileOutputStream(path.toFile(), true);
        this.lines = lines == null ? null : JsonOutput.to(lines);
    }

    /** Returns once the system has the bytes. While that takes, the agents wait. */
    synchronized void keep(Peer agent, Report report) throws IOException {
        if (file == null && lines == null) {
            return;
        }
        DssBuffer buffer =
                new DssWriter(Report.TOPIC.mode()).write(Report.CODEC, report).unload();
        Bytes payload = buffer.bytes();
        FrameHeader header = new FrameHeader(
                FrameType.USER, agent.name(), agent.localName(), Report.TOPIC.tag(), 0, "", payload.size());
        Frame frame = new Frame(header, payload);
        if (file != null) {
            append(file, frame);
        }
        if (lines != null) {
            new Message(frame, buffer.reader().read(ITEMS)).writeLine(lines);
            lines.flush();
        }
    }

    /** One write, so that a collector that is killed leaves no half frame for its successor to append to. */
    private void append(OutputStream out, Frame frame) throws IOException {
        byte[] header = frame.header().toBytes(ByteOrder.LITTLE_ENDIAN);
        byte[] payload = frame.payload().toArray();
        try {
            out.write(ByteBuffer.allocate(header.length + payload.length)
                    .put(header)
                    .put(payload)
                    .array());
        } catch (IOException e) {
            throw new IOException("cannot write to " + path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
