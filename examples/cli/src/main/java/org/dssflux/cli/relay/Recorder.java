package org.dssflux.cli.relay;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dssflux.cli.net.RecordOption;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.FeedStore;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.LogOptions;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;

/** Stores the messages of all streams and spools in a log, and confirms them once synced. Its state belongs to one thread. */
final class Recorder implements Keeper {
    /** How much a stream gathers while its last batch is being synced. */
    private static final int BATCH_BYTES = 256 << 10;

    private static final int BYTES_PER_FRAME = 160;

    private final Sinks.One<Log> opened = Sinks.one();
    private final Sinks.Empty<Void> done = Sinks.empty();
    private final Terminal terminal;
    private final RecordOption record;
    private final Scheduler thread;
    private final long limit;
    private @Nullable Log log;

    /** How many messages are stored, or on their way to the log. */
    private long taken;

    private long stored;

    Recorder(Terminal terminal, RecordOption record, Scheduler thread, long limit) {
        this.terminal = terminal;
        this.record = record;
        this.thread = thread;
        this.limit = limit;
    }

    @Override
    public void open() {
        try {
            log = record.open(terminal, LogOptions.defaults());
            opened.tryEmitValue(log);
        } catch (RuntimeException e) {
            // On a fixed port, senders may be waiting already.
            opened.tryEmitError(new Failure("the listener could not open its recording"));
            throw e;
        }
    }

    @Override
    public Mono<Void> take(Peer peer, Inbound<Frame> frames) {
        return Mono.create(result -> frames.subscribe(new StreamRecorder(peer, frames, result)));
    }

    @Override
    public FeedReceiver<Frame> spools() {
        return FeedReceiver.of(Topic.frames(), new CountingStore());
    }

    @Override
    public Mono<Void> done() {
        return done.asMono();
    }

    @Override
    public void close() {
        if (log != null) {
            log.close();
        }
    }

    /** Counts messages that were taken as stored, or gives their places back. */
    private Mono<Boolean> counted(Mono<Boolean> write, long count) {
        return write.publishOn(thread).doOnError(failure -> taken -= count).doOnNext(isStored -> {
            if (!isStored) {
                taken -= count;
                return;
            }
            stored += count;
            if (stored >= limit) {
                done.tryEmitEmpty();
            }
        });
    }

    private final class CountingStore implements FeedStore<Frame> {
        private final Mono<FeedStore<Frame>> store = opened.asMono().map(Log::store);

        @Override
        public Mono<FeedClaim> claim(FeedId feed) {
            return store.flatMap(open -> open.claim(feed));
        }

        @Override
        public Mono<Boolean> store(FeedBatch<Frame> batch) {
            return Mono.defer(() -> {
                        if (taken >= limit) {
                            throw new Failure(Keeper.isFull(limit));
                        }
                        long count = batch.end() - batch.first();
                        taken += count;
                        return counted(store.flatMap(open -> open.store(batch)), count);
                    })
                    .subscribeOn(thread);
        }

        @Override
        public Mono<Void> retire(FeedId feed) {
            return store.flatMap(open -> open.retire(feed));
        }
    }

    /** Has one batch in the log at a time, so that none is stored after one that failed. */
    private final class StreamRecorder extends BaseSubscriber<Frame> {
        private final Peer peer;
        private final Inbound<Frame> frames;
        private final MonoSink<Void> result;
        private final Optional<SchemaFrame> description;
        private List<Frame> gathered = new ArrayList<>();
        private long gatheredBytes;
        private boolean isWriting;

        /** How the stream ends, once what was delivered is stored. */
        private @Nullable Runnable ending;

        StreamRecorder(Peer peer, Inbound<Frame> frames, MonoSink<Void> result) {
            this.peer = peer;
            this.frames = frames;
            this.result = result;
            this.description = Descriptions.of(frames, this::note);
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            request(1);
        }

        @Override
        protected void hookOnNext(Frame frame) {
            if (ending != null) {
                return;
            } else if (taken >= limit) {
                endWith(() -> refuse(Keeper.isFull(limit)));
                return;
            }
            taken++;
            gathered.add(frame);
            gatheredBytes += frame.payload().size() + BYTES_PER_FRAME;
            if (gatheredBytes < BATCH_BYTES) {
                request(1);
            }
            writeSoon();
        }

        @Override
        protected void hookOnComplete() {
            endWith(result::success);
        }

        @Override
        protected void hookOnError(Throwable error) {
            note("a stream ended early: " + Failure.describe(error));
            endWith(() -> refuse("the stream ended early"));
        }

        private void endWith(Runnable end) {
            if (ending == null) {
                ending = end;
                writeSoon();
            }
        }

        private void writeSoon() {
            if (!isWriting) {
                isWriting = true;
                // This runs after whatever else has arrived already.
                thread.schedule(this::write);
            }
        }

        private void write() {
            List<Frame> batch = gathered;
            if (batch.isEmpty()) {
                isWriting = false;
                if (ending != null) {
                    ending.run();
                }
                return;
            }
            boolean wasFull = gatheredBytes >= BATCH_BYTES;
            gathered = new ArrayList<>();
            gatheredBytes = 0;
            counted(opened.asMono().flatMap(open -> append(open, batch)).thenReturn(true), batch.size())
                    .subscribe(
                            isStored -> {
                                frames.confirm(batch.size());
                                write();
                            },
                            this::failed);
            if (wasFull) {
                request(1);
            }
        }

        private Mono<Void> append(Log open, List<Frame> batch) {
            return description
                    .map(known -> Descriptions.append(open, known, batch))
                    .orElseGet(() -> open.append(Topic.frames(), batch));
        }

        private void failed(Throwable error) {
            taken -= gathered.size();
            gathered.clear();
            note("a stream could not be recorded: " + Failure.describe(error));
            ending = () -> {};
            refuse("the listener could not record the stream: " + Failure.describe(error));
        }

        /** Ends the stream with a reason for its sender to read. */
        private void refuse(String reason) {
            cancel();
            result.error(StreamException.application(1, reason));
        }

        private void note(String text) {
            terminal.note("dss listen: from " + peer.name() + ": " + text);
        }
    }
}
