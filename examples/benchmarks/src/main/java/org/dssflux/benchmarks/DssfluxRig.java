package org.dssflux.benchmarks;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** dssflux, with every setting at its default unless it is given builders. */
final class DssfluxRig implements Rig {
    private static final CallTopic<Bytes, Bytes> ECHO = CallTopic.of(201, DssTypes.BYTE_OBJECT, DssTypes.BYTE_OBJECT);
    private static final Bytes BODY = Bytes.copyOf(Rig.pingBody());
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private final AtomicLong checksum = new AtomicLong();
    private final OobServer server;
    private final OobClient.Builder client;
    private final Peer peer;

    DssfluxRig() {
        this(OobServer.create(), OobClient.create());
    }

    DssfluxRig(OobServer.Builder listener, OobClient.Builder client) {
        this.server = listener.onStream(
                        NumberedStats.TOPIC,
                        (peer, stats) -> NumberedStats.total(stats)
                                .doOnNext(checksum::addAndGet)
                                .then())
                .onRequest(ECHO, (peer, body) -> Mono.just(body))
                .bindNow();
        this.client = client;
        this.peer = connect();
    }

    Peer connect() {
        return Objects.requireNonNull(client.connect(server.uri()).block());
    }

    @Override
    public Mono<Long> stream(int count) {
        return checksumOf(send(peer, NumberedStats.first(count)));
    }

    Peer peer() {
        return peer;
    }

    static Mono<Void> send(Peer over, Flux<ProcessStats> samples) {
        return over.send(NumberedStats.TOPIC, samples);
    }

    Mono<Long> checksumOf(Mono<Void> sends) {
        return sends.then(Mono.fromSupplier(() -> checksum.getAndSet(0)));
    }

    @Override
    public void ping(LongConsumer onReply, Consumer<Throwable> onError) {
        peer.request(ECHO, BODY, DEADLINE)
                .subscribe(reply -> onReply.accept(Rounds.crc(reply.asByteBuffer())), onError);
    }
}
