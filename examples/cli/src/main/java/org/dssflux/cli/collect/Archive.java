package org.dssflux.cli.collect;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.ByteBuf;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.lines.NamedValues;
import org.dssflux.cli.net.RecordOption;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.sync.FrameEncoder;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedStore;
import org.dssflux.transport.feed.ForgetfulStore;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.LogOptions;
import org.dssflux.transport.kafka.KafkaStore;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.stats.Reports;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The store that the options ask for, which also prints each report before it is confirmed. After a failure of a file or of
 * stdout it takes nothing more. Thread-safe.
 */
final class Archive implements FeedStore<HostReport>, Closeable {
    /** A killed agent never retires its feed. One with a spool that comes back later still loses nothing. */
    private static final Duration GONE = Duration.ofDays(30);

    private static final SchemaFrame DESCRIPTION = SchemaFrame.of(HostReport.TOPIC, Encoding.COMPACT);

    private final Sinks.One<FeedStore<HostReport>> opened = Sinks.one();
    private final CompletableFuture<Void> failed = new CompletableFuture<>();
    private final Scheduler thread = Schedulers.newSingle("dss-archive", true);
    private final Deque<Closeable> resources = new ArrayDeque<>();
    private final @Nullable JsonGenerator lines;

    /** Kafka's failures pass, and its agents keep their reports meanwhile. */
    private volatile @Nullable KafkaStore<HostReport> kafka;

    Archive(@Nullable OutputStream lines) throws IOException {
        this.lines = lines == null ? null : JsonOutput.to(lines);
    }

    /** Opens the recording, which is the first change to any file. Reports that come earlier wait. */
    void open(RecordOption record, LogOptions limits, KafkaOptions broker, Terminal terminal) {
        try {
            opened.tryEmitValue(broker.isGiven() ? openKafka(broker) : openRecording(record, limits, terminal));
        } catch (RuntimeException e) {
            opened.tryEmitError(new Failure("the collector could not open its store"));
            throw e;
        }
    }

    private FeedStore<HostReport> openKafka(KafkaOptions broker) {
        KafkaStore<HostReport> store = broker.openStore();
        resources.push(store::close);
        kafka = store;
        store.ready().block();
        return store;
    }

    private FeedStore<HostReport> openRecording(RecordOption record, LogOptions limits, Terminal terminal) {
        try {
            if (!record.isGiven()) {
                return new ForgetfulStore<>(thread, batch -> {});
            }
            return OutputFiles.isStream(record.path()) ? openPipe(record) : openLog(record, limits, terminal);
        } catch (IOException e) {
            throw record.cannotRecord(e);
        }
    }

    private FeedStore<HostReport> openLog(RecordOption record, LogOptions limits, Terminal terminal) {
        if (Files.exists(record.path()) && Reports.startsWithOtherData(record.path())) {
            throw new Failure(
                    record + " is not a recording of reports, and is left as it is; give --record another name");
        }
        Log log = record.open(terminal, limits);
        resources.push(log::close);
        FeedStore<HostReport> store = log.store();
        Instant longAgo = Instant.now().minus(GONE);
        log.positions()
                .filter(position -> position.lastActive().isBefore(longAgo))
                .flatMap(position -> store.retire(position.feed()))
                .blockLast();
        return store;
    }

    /** A pipe cannot be read back, synced or rolled back: the frames are its reader's to keep. It waits until there is one. */
    private FeedStore<HostReport> openPipe(RecordOption record) throws IOException {
        OutputStream pipe = new FileOutputStream(record.path().toFile(), true);
        resources.push(pipe);
        FrameEncoder<HostReport> encoder =
                new FrameEncoder<>(HostReport.TOPIC, FrameOptions.defaults().withEncoding(Encoding.COMPACT));
        return new ForgetfulStore<>(thread, batch -> {
            batch.values().forEach(encoder::add);
            ByteBuf frames = encoder.take();
            try {
                frames.readBytes(pipe, frames.readableBytes());
            } catch (IOException e) {
                throw new Failure("cannot write to " + record + ": " + Failure.describe(e), e);
            } finally {
                frames.release();
            }
        });
    }

    /** Joins the other collectors that write to the same Kafka topic, if that is the store. */
    void share(ContactUri self) {
        KafkaStore<HostReport> store = kafka;
        if (store != null) {
            store.share(self);
        }
    }

    /** Throws if a report could not be kept. */
    void check() {
        failed.getNow(null);
    }

    @Override
    public Mono<FeedClaim> claim(FeedId feed) {
        return call(store -> store.claim(feed));
    }

    @Override
    public Mono<Boolean> store(FeedBatch<HostReport> batch) {
        Mono<Boolean> stored = call(store -> store.store(batch));
        JsonGenerator out = lines;
        return out == null
                ? stored
                : stored.publishOn(thread).doOnNext(isStored -> {
                    if (isStored) {
                        print(batch, out);
                    }
                });
    }

    @Override
    public Mono<Void> retire(FeedId feed) {
        return call(store -> store.retire(feed));
    }

    private <R> Mono<R> call(Function<FeedStore<HostReport>, Mono<R>> action) {
        return opened.asMono()
                .flatMap(store ->
                        failed.isDone() ? Mono.<R>error(new Failure("the collector is ending")) : action.apply(store))
                .doOnError(failure -> kafka == null, failed::completeExceptionally);
    }

    private void print(FeedBatch<HostReport> batch, JsonGenerator out) {
        try {
            for (HostReport report : batch.values()) {
                NamedValues.writeLine(DESCRIPTION, report, out);
            }
            out.flush();
        } catch (IOException e) {
            failed.completeExceptionally(e);
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        // The server has stopped, so what comes now is only the retiring of feeds that it ended, and no failure.
        failed.complete(null);
        for (Closeable resource : resources) {
            resource.close();
        }
        thread.dispose();
        check();
    }
}
