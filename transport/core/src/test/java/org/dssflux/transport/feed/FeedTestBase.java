package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.oob.OobServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Feeds of numbers over real sockets and in real directories. The receiver's URI is in a file, which is absent while it is away. */
abstract class FeedTestBase {
    static final Topic<Long> NUMBERS = Topic.of(300, DssTypes.INT64);
    static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path directory;

    private final Deque<GracefulCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() {
        opened.forEach(GracefulCloseable::dispose);
        opened.forEach(each -> each.onClose().onErrorComplete().block(PATIENCE));
    }

    <C extends GracefulCloseable> C closing(C closeable) {
        opened.push(closeable);
        return closeable;
    }

    Path at(String name) {
        return directory.resolve(name);
    }

    Log log(String name) {
        return closing(Log.open(at(name)));
    }

    OobServer serve(FeedStore<Long> store) throws IOException {
        return serve(FeedReceiver.of(NUMBERS, store), OobServer.create());
    }

    OobServer serve(FeedReceiver<?> receiver, OobServer.Builder builder) throws IOException {
        OobServer server = closing(receiver.attach(builder).bindNow());
        publish(server, "uri");
        return server;
    }

    void publish(OobServer server, String name) throws IOException {
        Files.move(Files.writeString(at("draft"), server.uri() + "\n"), at(name), StandardCopyOption.ATOMIC_MOVE);
    }

    void stop(OobServer server) throws IOException {
        Files.delete(at("uri"));
        server.close();
    }

    Feed.Builder<Long> feed() {
        return Feed.of(NUMBERS, "gateway").to(Contact.of(at("uri")));
    }

    /** Opens the spool, adds the numbers, waits until all are confirmed, and closes it. */
    void deliver(String spoolName, long from, long to) {
        try (Spool<Long> spool = feed().openSpool(at(spoolName))) {
            spool.write(numbers(from, to)).then(spool.drained()).block(PATIENCE);
        }
    }

    List<Long> stored(String name) {
        return Log.read(at(name), NUMBERS).collectList().block(PATIENCE);
    }

    static Flux<Long> numbers(long from, long to) {
        return Flux.range(0, (int) (to - from)).map(number -> from + number);
    }

    static List<Long> list(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    static FeedException failure(Mono<Void> result, FeedException.Reason reason) {
        FeedException failure = catchThrowableOfType(FeedException.class, () -> result.block(PATIENCE));
        assertThat(failure).isNotNull();
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
        return failure;
    }

    /** For what is a gauge, and has no event. */
    static <T> T await(Supplier<T> gauge, Predicate<T> condition) {
        return Mono.fromSupplier(gauge)
                .filter(condition)
                .repeatWhenEmpty(tries -> tries.delayElements(Duration.ofMillis(5)))
                .timeout(PATIENCE, Mono.error(() -> new AssertionError("still " + gauge.get())))
                .block();
    }

    void copy(String from, String to) throws IOException {
        Files.createDirectory(at(to));
        for (Path file : files(from)) {
            Files.copy(file, at(to).resolve(file.getFileName()));
        }
    }

    void delete(String name) throws IOException {
        for (Path file : files(name)) {
            Files.delete(file);
        }
        Files.delete(at(name));
    }

    List<Path> files(String name) throws IOException {
        try (Stream<Path> files = Files.list(at(name))) {
            return files.sorted(Comparator.naturalOrder()).toList();
        }
    }

    List<Path> segments(String name) throws IOException {
        return files(name).stream()
                .filter(file -> file.toString().endsWith(".dss"))
                .toList();
    }

    long bytesIn(String name) {
        return Stream.of(at(name).toFile().listFiles()).mapToLong(File::length).sum();
    }

    /** Passes every call on, for a test to override some. */
    static class Forwarding<T> implements FeedStore<T> {
        private final FeedStore<T> store;

        Forwarding(FeedStore<T> store) {
            this.store = store;
        }

        @Override
        public Mono<FeedClaim> claim(FeedId feed) {
            return store.claim(feed);
        }

        @Override
        public Mono<Boolean> store(FeedBatch<T> batch) {
            return store.store(batch);
        }

        @Override
        public Mono<Void> retire(FeedId feed) {
            return store.retire(feed);
        }
    }
}
