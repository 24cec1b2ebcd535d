package org.dssflux.cli.relay;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Optional;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.lines.NamedValues;
import org.dssflux.cli.lines.PayloadSchema;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.ForgetfulStore;
import org.dssflux.transport.oob.Peer;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;

/**
 * Prints the messages of all streams, and confirms them once flushed. The transport delivers on this
 * printer's one thread, so no message is queued here: while stdout blocks, the senders run out of credit.
 */
final class Printer implements Keeper {
    /** How many messages one stream prints before a flush, and before the others get their turn. */
    private static final int TURN = 256;

    private final Scheduler thread;
    private final Sinks.Empty<Void> done = Sinks.empty();
    private final Terminal terminal;
    private final PayloadSchema schema;
    private final JsonGenerator out;
    private final long limit;
    private long printed;

    Printer(Terminal terminal, PayloadSchema schema, Scheduler thread, long limit) throws IOException {
        this.terminal = terminal;
        this.schema = schema;
        this.out = JsonOutput.to(terminal.out());
        this.thread = thread;
        this.limit = limit;
    }

    @Override
    public Mono<Void> done() {
        return done.asMono();
    }

    @Override
    public Mono<Void> take(Peer peer, Inbound<Frame> frames) {
        return Mono.create(result -> frames.subscribe(new StreamPrinter(peer, frames, result)));
    }

    @Override
    public FeedReceiver<Frame> spools() {
        return FeedReceiver.of(Topic.frames(), new ForgetfulStore<>(thread, this::print));
    }

    /** A batch is confirmed whole or not at all, so it is printed whole even where that passes the limit. */
    private void print(FeedBatch<Frame> batch) {
        if (printed >= limit) {
            throw new Failure(Keeper.isFull(limit));
        }
        try {
            for (Frame frame : batch.values()) {
                schema.decode(frame, why -> terminal.note("dss listen: from feed " + batch.feed() + ": " + why))
                        .writeLine(out);
                printed++;
            }
            out.flush();
        } catch (IOException e) {
            done.tryEmitError(e);
            throw new Failure("the listener " + e.getMessage(), e);
        }
        if (printed >= limit) {
            done.tryEmitEmpty();
        }
    }

    @Override
    public void close() {
        Mono.fromCallable(() -> {
                    out.flush();
                    return printed;
                })
                .subscribeOn(thread)
                .block();
    }

    private final class StreamPrinter extends BaseSubscriber<Frame> {
        private final Peer peer;
        private final Inbound<Frame> frames;
        private final MonoSink<Void> result;
        private final NamedValues named = new NamedValues();
        private final boolean hasNames;
        private int unflushed;
        private boolean failed;

        StreamPrinter(Peer peer, Inbound<Frame> frames, MonoSink<Void> result) {
            this.peer = peer;
            this.frames = frames;
            this.result = result;
            Optional<SchemaFrame> description = Descriptions.of(frames, this::note);
            description.ifPresent(named::learn);
            this.hasNames = description.isPresent();
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            request(TURN);
        }

        @Override
        protected void hookOnNext(Frame frame) {
            if (printed >= limit) {
                flush();
                refuse(Keeper.isFull(limit));
                return;
            }
            try {
                if (!hasNames || !named.writeLines(frame, out)) {
                    schema.decode(frame, this::note).writeLine(out);
                }
                printed++;
                if (unflushed++ == 0) {
                    // This runs after whatever else has arrived already.
                    thread.schedule(this::flush);
                }
            } catch (IOException e) {
                failOutput(e);
            }
        }

        private void flush() {
            int count = unflushed;
            if (count == 0 || failed) {
                return;
            }
            unflushed = 0;
            try {
                out.flush();
            } catch (IOException e) {
                failOutput(e);
                return;
            }
            frames.confirm(count);
            request(count);
            if (printed >= limit) {
                done.tryEmitEmpty();
            }
        }

        @Override
        protected void hookOnComplete() {
            flush();
            result.success();
        }

        @Override
        protected void hookOnError(Throwable error) {
            flush();
            note("a stream ended early: " + Failure.describe(error));
            refuse("the stream ended early");
        }

        private void failOutput(IOException cause) {
            refuse("the listener " + cause.getMessage());
            done.tryEmitError(cause);
        }

        /** Ends the stream with a reason for its sender to read. */
        private void refuse(String reason) {
            if (!failed) {
                failed = true;
                cancel();
                result.error(StreamException.application(1, reason));
            }
        }

        private void note(String text) {
            terminal.note("dss listen: from " + peer.name() + ": " + text);
        }
    }
}
