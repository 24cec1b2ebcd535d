package org.dssflux.cli.collect;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.lines.Message;
import org.dssflux.cli.net.RecordOption;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.TypeRegistry;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps reports as frames in a recording, as message lines, or both. One thread writes, and takes all the reports that
 * wait, so that they share a sync. After a failure it keeps nothing more. Thread-safe.
 */
final class Archive implements Closeable {
    private static final DssCodec<List<Item<?>>> ITEMS = Item.codec(TypeRegistry.builtIn());

    private final RecordOption record;
    private final @Nullable JsonGenerator lines;

    /** Completes once the writer has ended, with its failure if it had one. */
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** At most one report of each stream, and the server limits the streams. */
    private List<Waiting> waiting = new ArrayList<>();

    private boolean started;
    private boolean closed;

    private record Waiting(Frame frame, CompletableFuture<Void> kept) {}

    Archive(RecordOption record, @Nullable OutputStream lines) throws IOException {
        this.record = record;
        this.lines = lines == null ? null : JsonOutput.to(lines);
    }

    /** Opens the recording, which is the first change to any file. Reports that come earlier wait. */
    void start(Terminal terminal) {
        Recording recording = record.isGiven() ? Recording.open(record, terminal) : null;
        new Thread(() -> writeUntilClosed(recording), "dss-archive").start();
        started = true;
    }

    /** Completes once the report is synced and printed. It fails with a text that is meant for the agent. */
    Mono<Void> keep(Peer agent, Report report) {
        if (!record.isGiven() && lines == null) {
            return Mono.empty();
        }
        Bytes payload = new DssWriter(Report.TOPIC.mode())
                .write(Report.CODEC, report)
                .unload()
                .bytes();
        if (payload.size() > Report.MAX_BYTES) {
            return Mono.error(StreamException.application(0, "the report is too large to be read back"));
        }
        FrameHeader header = new FrameHeader(
                FrameType.USER, agent.name(), agent.localName(), Report.TOPIC.tag(), 0, "", payload.size());
        Waiting entry = new Waiting(new Frame(header, payload), new CompletableFuture<>());
        return enqueue(entry) ? Mono.fromFuture(entry.kept(), true) : Mono.error(notKept());
    }

    /** Throws if a report could not be kept. */
    void check() {
        ended.getNow(null);
    }

    /** Waits until the reports that were taken are written, and throws if one could not be. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        if (started) {
            ended.join();
        }
    }

    private synchronized boolean enqueue(Waiting entry) {
        notifyAll();
        return !closed && waiting.add(entry);
    }

    /** Returns an empty batch at the end. */
    private synchronized List<Waiting> nextBatch() throws InterruptedException {
        while (waiting.isEmpty() && !closed) {
            wait();
        }
        List<Waiting> batch = waiting;
        waiting = new ArrayList<>();
        return batch;
    }

    private void writeUntilClosed(@Nullable Recording recording) {
        List<Waiting> batch = List.of();
        try (recording) {
            for (batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
                List<Frame> frames = batch.stream().map(Waiting::frame).toList();
                if (recording != null) {
                    recording.append(frames);
                }
                print(frames);
                batch.forEach(entry -> entry.kept().complete(null));
            }
        } catch (Exception | Error failure) {
            ended.completeExceptionally(failure);
            refuse(batch);
        }
        ended.complete(null);
    }

    private void refuse(List<Waiting> batch) {
        List<Waiting> refused = new ArrayList<>(batch);
        synchronized (this) {
            closed = true;
            refused.addAll(waiting);
        }
        refused.forEach(entry -> entry.kept().completeExceptionally(notKept()));
    }

    private static StreamException notKept() {
        return StreamException.application(0, "the collector could not keep the report");
    }

    private void print(List<Frame> frames) throws IOException {
        if (lines != null) {
            for (Frame frame : frames) {
                DssBuffer buffer = new DssBuffer(Report.TOPIC.mode(), frame.payload());
                new Message(frame, buffer.reader().read(ITEMS)).writeLine(lines);
            }
            lines.flush();
        }
    }
}
