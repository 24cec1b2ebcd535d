package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.ssl.SslContextBuilder;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.dssflux.transport.Inbound;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A graceful close loses nothing with either version of TLS or none, whichever end begins it. */
class GracefulCloseTest extends DaemonTestBase {
    private static final int VALUES = 200_000;

    /** Far less than the values take, so that writing them has to wait for room. */
    private static final int SOCKET_BYTES = 32 * 1024;

    private final CompletableFuture<List<Integer>> answers = new CompletableFuture<>();

    private record Sides(Peer closing, Peer other) {}

    @ParameterizedTest
    @CsvSource({"none, true", "none, false", "TLSv1.2, true", "TLSv1.2, false", "TLSv1.3, true", "TLSv1.3, false"})
    void aPlainPeerThatHasEndedItsOutputGetsItsAnswers(String version, boolean clientCloses) throws Exception {
        Sides sides = connect(
                version,
                OobClient.create().plain(),
                clientCloses,
                (peer, values) -> values.collectList().flatMap(all -> peer.send(COUNT, Flux.fromIterable(all))));

        sides.closing().send(COUNT, Flux.range(0, VALUES)).block(PATIENCE);
        sides.closing().shutdown(PATIENCE).block(PATIENCE);

        assertAnsweredAndClosedInGoodOrder(sides);
    }

    @ParameterizedTest
    @CsvSource({"none, true", "none, false", "TLSv1.2, true", "TLSv1.2, false", "TLSv1.3, true", "TLSv1.3, false"})
    void aStreamTowardsAClosingPeerArrivesWhole(String version, boolean clientCloses) throws Exception {
        Sides sides = connect(version, OobClient.create(), clientCloses, (peer, values) -> values.then());
        Sinks.Empty<Void> closeHasBegun = Sinks.empty();
        Flux<Integer> values = Flux.just(0).concatWith(closeHasBegun.asMono().thenMany(Flux.range(1, VALUES - 1)));
        Mono<Void> sent = begin(sides.other().send(COUNT, values));
        await(() -> sides.closing().metrics().topic(COUNT.tag()).valuesReceived() > 0);

        Mono<Void> closed = begin(sides.closing().shutdown(PATIENCE));
        closeHasBegun.tryEmitEmpty();

        Mono.when(sent, closed).block(PATIENCE);
        assertAnsweredAndClosedInGoodOrder(sides);
    }

    private void assertAnsweredAndClosedInGoodOrder(Sides sides) {
        Mono.when(sides.closing().onClose(), sides.other().onClose()).block(PATIENCE);
        assertThat(answers).succeedsWithin(PATIENCE).isEqualTo(upTo(VALUES));
    }

    private Sides connect(
            String version,
            OobClient.Builder client,
            boolean clientCloses,
            BiFunction<Peer, Inbound<Integer>, Mono<Void>> otherHandler)
            throws Exception {
        X509Bundle own = new CertificateBuilder()
                .subject("CN=server")
                .setIsCertificateAuthority(true)
                .addSanIpAddress("127.0.0.1")
                .buildSelfSigned();
        BiFunction<Peer, Inbound<Integer>, Mono<Void>> collect = (peer, values) ->
                values.collectList().doOnNext(answers::complete).then();
        OobServer.Builder listener = OobServer.create()
                .socketBufferBytes(SOCKET_BYTES)
                .onStream(COUNT, clientCloses ? otherHandler : collect);
        OobClient.Builder dialler =
                client.socketBufferBytes(SOCKET_BYTES).onStream(COUNT, clientCloses ? collect : otherHandler);
        if (!version.equals("none")) {
            listener = listener.tls(SslContextBuilder.forServer(own.toKeyManagerFactory())
                    .protocols(version)
                    .build());
            dialler = dialler.tls(SslContextBuilder.forClient()
                    .trustManager(own.getCertificate())
                    .build());
        }
        OobServer server = start(listener);
        Peer toServer = connect(dialler, server.uri());
        await(() -> !server.peers().isEmpty());
        Peer toClient = server.peers().get(0);
        return clientCloses ? new Sides(toServer, toClient) : new Sides(toClient, toServer);
    }
}
