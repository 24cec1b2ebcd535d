package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class TlsTest extends DaemonTestBase {
    private static X509Bundle authority;
    private static X509Bundle strangeAuthority;

    @BeforeAll
    static void makeAuthorities() throws Exception {
        CertificateBuilder root = new CertificateBuilder().setIsCertificateAuthority(true);
        authority = root.subject("CN=ours").buildSelfSigned();
        strangeAuthority = root.subject("CN=theirs").buildSelfSigned();
    }

    private static X509Bundle certificate(ProcessName name, X509Bundle issuer) throws Exception {
        return new CertificateBuilder()
                .subject("CN=" + name)
                .addSanIpAddress("127.0.0.1")
                .buildIssuedBy(issuer);
    }

    private static SslContext serverTls(X509Bundle own, ClientAuth clients) throws Exception {
        return SslContextBuilder.forServer(own.toKeyManagerFactory())
                .trustManager(authority.getCertificate())
                .clientAuth(clients)
                .build();
    }

    private static SslContext clientTls(X509Bundle own) throws Exception {
        return SslContextBuilder.forClient()
                .keyManager(own == null ? null : own.toKeyManagerFactory())
                .trustManager(authority.getCertificate())
                .build();
    }

    private static OobServer.Builder mutual(ProcessName name) throws Exception {
        return echoing(name).tls(serverTls(certificate(name, authority), ClientAuth.REQUIRE));
    }

    private static OobClient.Builder client(ProcessName name) throws Exception {
        return OobClient.create().name(name).tls(clientTls(certificate(name, authority)));
    }

    private static String subject(PeerIdentity identity) {
        return identity.certificate().orElseThrow().getSubjectX500Principal().getName();
    }

    private static boolean ownsItsName(PeerIdentity identity) {
        return subject(identity).equals("CN=" + identity.name());
    }

    @Test
    void aStreamResumesOverMutualTlsAndHandlersSeeTheCertificate() throws Exception {
        List<Integer> received = new ArrayList<>();
        CallTopic<String, String> who = CallTopic.of(340, DssTypes.STRING, DssTypes.STRING);
        PeerPair pair = closing(PeerPair.overLoopback(
                mutual(MIDDLE)
                        .acceptIf(TlsTest::ownsItsName)
                        .onMessage(COUNT, into(received))
                        .onRequest(who, (peer, text) -> Mono.just(subject(peer.identity()))),
                client(LOW).acceptIf(TlsTest::ownsItsName)));
        pair.link().cutAfter(Direction.TO_SERVER, 50_000);

        pair.toServer().send(COUNT, Flux.range(0, 20_000)).block(PATIENCE);

        assertThat(received).isEqualTo(upTo(20_000));
        assertThat(pair.toServer().metrics().reconnects()).isOne();
        assertThat(pair.toServer().request(who, "am I", PATIENCE).block()).isEqualTo("CN=" + LOW);
        assertThat(subject(pair.toServer().identity())).isEqualTo("CN=" + MIDDLE);
        pair.toServer().shutdown().block(PATIENCE);
    }

    @Test
    void aPlainPeerEndsItsStreamInGoodOrderOverTls() throws Exception {
        CompletableFuture<List<Integer>> received = new CompletableFuture<>();
        OobServer server = start(mutual(MIDDLE)
                .onStream(
                        COUNT,
                        (peer, values) -> values.collectList()
                                .doOnNext(received::complete)
                                .then()));
        Peer peer = connect(client(LOW).plain(), server.uri());

        peer.send(COUNT, Flux.range(0, 20_000)).then(peer.shutdown()).block(PATIENCE);

        assertThat(received).succeedsWithin(PATIENCE).isEqualTo(upTo(20_000));
    }

    @Test
    void aClientWithoutATrustedCertificateIsRefused() throws Exception {
        OobServer server = start(mutual(MIDDLE));

        assertFails(
                PeerException.Reason.TLS,
                OobClient.create().tls(clientTls(null)).connect(server.uri()));
        assertFails(
                PeerException.Reason.TLS,
                OobClient.create()
                        .tls(clientTls(certificate(LOW, strangeAuthority)))
                        .connect(server.uri()));
        X509Bundle forger = new CertificateBuilder()
                .setIsCertificateAuthority(true)
                .subject("CN=ours")
                .buildSelfSigned();
        assertFails(
                PeerException.Reason.TLS,
                OobClient.create().tls(clientTls(certificate(LOW, forger))).connect(server.uri()));
        assertThat(server.peers()).isEmpty();
    }

    @Test
    void aServerIsRefusedUnlessATrustedCertificateNamesTheHostThatWasDialled() throws Exception {
        X509Bundle named = new CertificateBuilder()
                .subject("CN=server")
                .addSanDnsName("localhost")
                .buildIssuedBy(authority);
        OobServer server =
                start(echoing(MIDDLE).tls(serverTls(named, ClientAuth.NONE)).advertise("localhost"));
        OobServer untrusted = start(echoing(HIGH).tls(serverTls(certificate(HIGH, strangeAuthority), ClientAuth.NONE)));
        OobServer numbered = start(mutual(HIGH).advertise("localhost"));
        OobClient.Builder client = client(LOW);

        assertThat(assertFails(PeerException.Reason.TLS, client.connect(uri(MIDDLE, server.address()))))
                .hasMessageContaining("matching IP address 127.0.0.1");
        assertThat(assertFails(PeerException.Reason.TLS, client.connect(numbered.uri())))
                .hasMessageContaining("matching localhost");
        assertFails(PeerException.Reason.TLS, client.connect(untrusted.uri()));
        assertEchoes(connect(OobClient.create().tls(clientTls(null)), server.uri()));
    }

    @Test
    void aTrustedClientCannotClaimAnothersName() throws Exception {
        OobServer server = start(mutual(MIDDLE).acceptIf(TlsTest::ownsItsName));
        Peer owner = connect(client(HIGH).plain(), server.uri());
        OobClient.Builder impostor = client(LOW).name(HIGH);

        assertThat(assertFails(PeerException.Reason.REFUSED, impostor.connect(server.uri())))
                .hasMessageContaining("does not accept " + HIGH);
        assertFails(PeerException.Reason.REFUSED, impostor.plain().connect(server.uri()));
        assertThat(server.peers()).singleElement().matches(peer -> ownsItsName(peer.identity()));
        assertThat(owner.isDisposed()).isFalse();
    }

    @Test
    void aRuleSeesTheAddressAndRefusesOnEitherSideAlsoByThrowing() {
        OobServer server = start(echoing(MIDDLE)
                .acceptIf(identity -> identity.address().getAddress().isLoopbackAddress()));

        assertFails(
                PeerException.Reason.REFUSED,
                OobClient.create().acceptIf(identity -> false).connect(server.uri()));
        assertFails(
                PeerException.Reason.REFUSED,
                OobClient.connect(
                        start(echoing(HIGH).acceptIf(TlsTest::ownsItsName)).uri()));
        assertThat(server.peers()).isEmpty();
        assertEchoes(connect(OobClient.create(), server.uri()));
    }

    @Test
    void aSessionResumesOnlyWithItsTokenNameAndIdentity() throws Exception {
        OobServer server = start(mutual(MIDDLE));
        SslContext own = clientTls(certificate(LOW, authority));
        SslContext renewed = clientTls(certificate(LOW, authority));
        SslContext other = clientTls(certificate(HIGH, authority));
        Bytes token = Bytes.fromHex("5a".repeat(16));
        TokenCaller.call(server, own, LOW, token, 1).block(PATIENCE).close();
        Peer peer = server.peer(LOW).block(PATIENCE);

        assertFails(
                PeerException.Reason.RESTARTED,
                TokenCaller.call(server, own, LOW, Bytes.fromHex("5a".repeat(15) + "5b"), 2));
        assertFails(PeerException.Reason.RESTARTED, TokenCaller.call(server, own, LOW, Bytes.EMPTY, 3));
        assertFails(PeerException.Reason.REFUSED, TokenCaller.call(server, other, LOW, token, 4));
        assertFails(PeerException.Reason.REFUSED, TokenCaller.call(server, own, HIGH, token, 5));
        assertThat(peer.metrics().reconnects()).isZero();

        TokenCaller.call(server, renewed, LOW, token, 6).block(PATIENCE).close();
        assertThat(server.peers()).containsExactly(peer);
        assertThat(peer.metrics().reconnects()).isOne();
    }

    private static OobServer.Builder secured(OobServer.Builder daemon, File certificate, File key, File ca)
            throws IOException {
        return daemon.tls(SslContextBuilder.forServer(certificate, key)
                        .trustManager(ca)
                        .clientAuth(ClientAuth.REQUIRE)
                        .build())
                .tls(SslContextBuilder.forClient()
                        .keyManager(certificate, key)
                        .trustManager(ca)
                        .build())
                .acceptIf(TlsTest::ownsItsName);
    }

    @Test
    void daemonsDialEachOtherOnlyWithTls() throws Exception {
        OobServer target = start(mutual(MIDDLE));
        X509Bundle own = certificate(LOW, authority);
        OobServer complete = start(secured(
                echoing(LOW), own.toTempCertChainPem(), own.toTempPrivateKeyPem(), authority.toTempRootCertPem()));
        OobServer listensOnly = start(mutual(HIGH));
        complete.learn(target.uri());
        listensOnly.learn(target.uri());

        assertEchoes(complete.peer(MIDDLE).block(PATIENCE));
        assertFails(PeerException.Reason.TLS, listensOnly.peer(MIDDLE));
    }

    @Test
    void tlsOnOneSideOnlyIsNamed() throws Exception {
        Mono<Peer> without = begin(OobClient.connect(start(mutual(MIDDLE)).uri()));
        Mono<Peer> with = begin(client(LOW).connect(start(echoing(HIGH)).uri()));

        assertThat(errorOf(PeerException.class, without)).hasMessageContaining("TLS");
        assertThat(errorOf(PeerException.class, with)).hasMessageContaining("TLS");
    }
}
