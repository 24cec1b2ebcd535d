package org.dssflux.cli.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetOptionsTest {
    private static final String LINE = "{\"tag\": 200, \"payload\": \"cafe\"}";

    @TempDir
    static Path keys;

    @TempDir
    Path directory;

    @BeforeAll
    static void issueCertificates() throws Exception {
        X509Bundle authority =
                save("ca", named("ca").setIsCertificateAuthority(true).buildSelfSigned());
        save("server", named("server").addSanIpAddress("127.0.0.1").buildIssuedBy(authority));
        save("client", named("client").buildIssuedBy(authority));
        save("stranger", named("stranger").setIsCertificateAuthority(true).buildSelfSigned());
    }

    private static CertificateBuilder named(String name) {
        return new CertificateBuilder().subject("CN=" + name);
    }

    private static X509Bundle save(String name, X509Bundle bundle) throws IOException {
        Files.writeString(keys.resolve(name + ".pem"), bundle.getCertificatePEM());
        Files.writeString(keys.resolve(name + ".key"), bundle.getPrivateKeyPEM());
        return bundle;
    }

    private static String cert(String name) {
        return "--tls-cert=" + keys.resolve(name + ".pem");
    }

    private static String key(String name) {
        return "--tls-key=" + keys.resolve(name + ".key");
    }

    private static String ca(String name) {
        return "--tls-ca=" + keys.resolve(name + ".pem");
    }

    private DssRun listen(String... options) {
        return dss(with(options, "listen", "--uri-file", directory.resolve("uri")))
                .awaitErr("listening at");
    }

    private DssRun send(String... options) {
        return dssReading(LINE, with(options, "send", directory.resolve("uri")));
    }

    private static Object[] with(String[] options, Object... first) {
        return Stream.concat(Stream.of(first), Stream.of(options)).toArray();
    }

    @Test
    void tlsNeedsAClientThatTrustsTheServer() {
        try (DssRun listener = listen(cert("server"), key("server"))) {
            assertThat(send(ca("stranger")).fails(1)).containsIgnoringCase("TLS");
            send().fails(1);
            send(ca("ca")).succeeds();
            assertThat(listener.lines()).hasSize(1);
        }
    }

    @Test
    void theServersHostNameIsChecked() {
        try (DssRun listener = listen(cert("client"), key("client"))) {
            assertThat(send(ca("ca")).fails(1)).containsIgnoringCase("TLS");
            assertThat(listener.lines()).isEmpty();
        }
    }

    @Test
    void mutualTlsNeedsATrustedClient() {
        try (DssRun listener = listen(cert("server"), key("server"), ca("ca"))) {
            send(ca("ca")).fails(1);
            send(ca("ca"), cert("stranger"), key("stranger")).fails(1);
            send(ca("ca"), cert("client"), key("client")).succeeds();
            assertThat(listener.lines()).hasSize(1);
        }
    }

    @Test
    void theUriFileHoldsTheNameAndTheAdvertisedAddressAndNothingIsLeftBesideIt() throws IOException {
        Files.createFile(directory.resolve("uri"));
        try (DssRun listener = listen("--name", "65536.0", "--advertise", "localhost:4000")) {
            assertThat(Files.readString(directory.resolve("uri"))).isEqualTo("65536.0;tcp://localhost:4000\n");
            assertThat(directory.toFile().list()).containsExactly("uri");
            assertThat(listener.stop().succeeds().err()).doesNotContain("warning");
        }
    }

    @Test
    void mistakesInOptionsAreNamed() {
        assertThat(dss("listen", cert("server")).fails(2)).contains("go together");
        assertThat(dss("listen", ca("ca")).fails(2)).contains("needs --tls-cert");
        assertThat(dss("listen", "--name", "bob").fails(2)).contains("65536.0");
        assertThat(dss("listen", "--port", 70_000).fails(2)).contains("65535");
        assertThat(dss("listen", cert("absent"), key("server")).fails(1)).contains("absent.pem");
        assertThat(dss("listen", "--uri-file", directory.resolve("no/uri")).fails(1))
                .contains("cannot write the URI");
        assertThat(send().fails(1)).hasLineCount(1).contains("existing file");
    }
}
