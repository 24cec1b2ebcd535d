package org.dssflux.transport.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.transport.spring.Applications.BARE;
import static org.dssflux.transport.spring.Applications.PATIENCE;
import static org.dssflux.transport.spring.Applications.SERVER;
import static org.dssflux.transport.spring.Applications.addressOf;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.TlsFiles;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslStoreBundle;
import reactor.core.publisher.Mono;

class SslBundlesTest {
    private static final CallTopic<String, String> WHO = CallTopic.of("who", String.class, String.class);

    @TempDir
    Path directory;

    private X509Bundle authority;
    private Path ca;

    static class Service {
        @DssfluxHandler("who")
        Mono<String> who(String unused, Peer peer) {
            return Mono.justOrEmpty(peer.identity().certificate())
                    .map(certificate -> certificate.getSubjectX500Principal().getName());
        }
    }

    @BeforeEach
    void makeAuthority() throws Exception {
        authority = new CertificateBuilder()
                .setIsCertificateAuthority(true)
                .subject("CN=ours")
                .buildSelfSigned();
        ca = Files.writeString(directory.resolve("ca.pem"), authority.getCertificatePEM());
    }

    private X509Certificate issue(String name) throws Exception {
        X509Bundle own = new CertificateBuilder()
                .subject("CN=" + name)
                .addSanIpAddress("127.0.0.1")
                .buildIssuedBy(authority);
        Files.writeString(directory.resolve(name + ".pem"), own.getCertificatePEM());
        Files.writeString(directory.resolve(name + ".key"), own.getPrivateKeyPEM());
        return own.getCertificate();
    }

    private String[] bundle(String name) throws Exception {
        issue(name);
        String prefix = "spring.ssl.bundle.pem." + name;
        return new String[] {
            prefix + ".keystore.certificate=file:" + directory.resolve(name + ".pem"),
            prefix + ".keystore.private-key=file:" + directory.resolve(name + ".key"),
            prefix + ".truststore.certificate=file:" + ca,
            prefix + ".reload-on-update=true",
            "spring.ssl.bundle.watch.file.quiet-period=100ms"
        };
    }

    @Test
    void bundlesGiveMutualTlsAndAreReloadedUnderASession() throws Exception {
        SERVER.withBean(Service.class)
                .withPropertyValues(bundle("server"))
                .withPropertyValues("dssflux.server.ssl-bundle=server")
                .run(server -> BARE.withPropertyValues(bundle("client"))
                        .withPropertyValues(
                                "dssflux.clients.a.ssl-bundle=client",
                                "dssflux.clients.a.contacts=" + addressOf(server))
                        .run(context -> {
                            OobClient client = context.getBean(OobClient.class);
                            Contact contact = Contact.parse(addressOf(server));
                            Peer session = client.peer().block(PATIENCE);
                            assertThatThrownBy(() -> OobClient.create()
                                            .tls(TlsFiles.trusting(ca))
                                            .connect(contact)
                                            .block())
                                    .isInstanceOf(PeerException.class);

                            X509Certificate renewed = issue("server");
                            TlsFiles own =
                                    TlsFiles.of(directory.resolve("client.pem"), directory.resolve("client.key"));
                            Mono.usingWhen(
                                            OobClient.create()
                                                    .tls(own.withAuthorities(ca))
                                                    .connect(contact),
                                            peer -> Mono.justOrEmpty(
                                                    peer.identity().certificate()),
                                            Peer::shutdown)
                                    .delaySubscription(Duration.ofMillis(50))
                                    .repeat()
                                    .filter(renewed::equals)
                                    .blockFirst(PATIENCE);

                            assertThat(session.request(WHO, "", PATIENCE).block())
                                    .isEqualTo("CN=client");
                        }));
    }

    @Test
    void aRenewalWithoutItsTrustStoreIsNotTaken() throws Exception {
        SERVER.withPropertyValues(bundle("server"))
                .withPropertyValues("dssflux.server.ssl-bundle=server")
                .run(server -> {
                    DefaultSslBundleRegistry bundles = server.getBean(DefaultSslBundleRegistry.class);
                    SslStoreBundle stores = bundles.getBundle("server").getStores();
                    SslBundle keyAlone =
                            SslBundle.of(SslStoreBundle.of(stores.getKeyStore(), stores.getKeyStorePassword(), null));

                    assertThatThrownBy(() -> bundles.updateBundle("server", keyAlone))
                            .hasMessageContaining("trust store");
                    assertThatThrownBy(() -> OobClient.create()
                                    .tls(TlsFiles.trusting(ca))
                                    .connect(Contact.parse(addressOf(server)))
                                    .block())
                            .isInstanceOf(PeerException.class);
                });
    }

    @Test
    void aClientWithoutACertificateNeedsOnlyATrustStore() throws Exception {
        SERVER.withBean(Service.class)
                .withPropertyValues(bundle("server"))
                .withPropertyValues("dssflux.server.ssl-bundle=server", "dssflux.server.client-auth=false")
                .run(server -> BARE.withPropertyValues(
                                "spring.ssl.bundle.pem.ca.truststore.certificate=file:" + ca,
                                "dssflux.clients.a.ssl-bundle=ca",
                                "dssflux.clients.a.contacts=" + addressOf(server))
                        .run(context -> assertThat(context.getBean(OobClient.class)
                                        .request(WHO, "", PATIENCE)
                                        .blockOptional())
                                .isEmpty()));
    }
}
