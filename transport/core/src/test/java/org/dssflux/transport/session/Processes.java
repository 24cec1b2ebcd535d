package org.dssflux.transport.session;

import static org.dssflux.transport.session.StreamTestBase.BLOBS;
import static org.dssflux.transport.session.StreamTestBase.NUMBERS;
import static org.dssflux.transport.session.StreamTestBase.WORDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** The processes of {@link MemoryTest}. Each prints its URI if it has one, and then obeys lines on stdin. */
final class Processes {
    private static final BufferedReader STDIN =
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    private Processes() {}

    public static void main(String[] arguments) throws IOException {
        switch (arguments[0]) {
            case "receiver" -> receiver();
            case "sender" -> sender(ContactUri.parse(arguments[1]), Boolean.parseBoolean(arguments[2]));
            case "collector" -> collector(Path.of(arguments[1]), Integer.parseInt(arguments[2]));
            default -> hub();
        }
    }

    private static OobServer announce(OobServer.Builder builder) {
        OobServer server = builder.bindNow();
        System.out.println("uri " + server.uri());
        return server;
    }

    /** Takes as many numbers as each line says, and every word. */
    private static void receiver() throws IOException {
        Sinks.Many<Long> permits = Sinks.many().unicast().onBackpressureBuffer();
        AtomicLong next = new AtomicLong();
        AtomicLong goal = new AtomicLong();
        BaseSubscriber<Long> counter = new BaseSubscriber<>() {
            @Override
            protected void hookOnSubscribe(Subscription subscription) {
                permits.asFlux().subscribe(this::request);
            }

            @Override
            protected void hookOnNext(Long value) {
                if (value != next.getAndIncrement()) {
                    System.out.println("took " + value + " out of order");
                } else if (next.get() == goal.get()) {
                    System.out.println("took " + next);
                }
            }
        };
        OobServer server = announce(OobServer.create()
                .onStream(WORDS, (peer, words) -> words.then())
                .onStream(NUMBERS, (peer, values) -> {
                    values.subscribe(counter);
                    return Mono.never();
                }));
        for (String line = STDIN.readLine(); line != null; line = STDIN.readLine()) {
            if (line.equals("held")) {
                System.out.println("held " + server.peers().get(0).metrics().bytesHeld());
            } else {
                goal.addAndGet(Long.parseLong(line));
                permits.tryEmitNext(Long.parseLong(line));
            }
        }
    }

    /** Sends numbers without end, and words when told to. */
    private static void sender(ContactUri uri, boolean plain) throws IOException {
        Peer peer = (plain ? OobClient.create().plain() : OobClient.create())
                .connect(uri)
                .block();
        peer.send(NUMBERS, StreamTestBase.endless()).subscribe();
        for (String line = STDIN.readLine(); line != null; line = STDIN.readLine()) {
            if (line.equals("words")) {
                peer.send(WORDS, Flux.just("word").repeat(20_000)).block();
                System.out.println("words sent");
            } else {
                long sent = StreamTestBase.plateau(
                        () -> peer.metrics().topic(NUMBERS.tag()).valuesSent());
                System.out.println("sent " + sent);
                System.out.println("held " + peer.metrics().bytesHeld());
            }
        }
    }

    /** Stores batches in a file, and hangs half way through the third. */
    private static void collector(Path file, int batchSize) throws IOException {
        announce(OobServer.create()
                .handlerScheduler(Schedulers.boundedElastic())
                .onStream(
                        NUMBERS,
                        (peer, values) -> values.buffer(batchSize)
                                .concatMap(batch -> {
                                    boolean third = batch.get(0) == 2L * batchSize;
                                    append(file, third ? batch.subList(0, batchSize / 2) : batch);
                                    if (third) {
                                        System.out.println("in mid-batch");
                                        return Mono.never();
                                    }
                                    values.confirm(batch.size());
                                    return Mono.empty();
                                })
                                .then()));
        STDIN.readLine();
    }

    private static void append(Path file, List<Long> values) {
        try {
            Files.write(
                    file,
                    values.stream().map(String::valueOf).toList(),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes nothing until the first line, and then prints each stream's count and checksum. */
    private static void hub() throws IOException {
        Sinks.Empty<Void> go = Sinks.empty();
        OobServer server = announce(OobServer.create().onStream(BLOBS, (peer, blobs) -> {
            CRC32 checksum = new CRC32();
            return go.asMono()
                    .thenMany(blobs)
                    .doOnNext(blob -> checksum.update(blob.asByteBuffer()))
                    .count()
                    .doOnNext(count -> System.out.println("stream " + count + " " + checksum.getValue()))
                    .then();
        }));
        STDIN.readLine();
        System.out.println("peers " + server.peers().size());
        System.out.println("held "
                + server.peers().stream()
                        .mapToLong(peer -> peer.metrics().bytesHeld())
                        .sum());
        go.tryEmitEmpty();
        STDIN.readLine();
    }
}
