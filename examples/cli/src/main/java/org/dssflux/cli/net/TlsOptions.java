package org.dssflux.cli.net;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.dssflux.cli.shell.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Any of these options turns TLS on. */
final class TlsOptions {
    @Option(names = "--tls-cert", paramLabel = "FILE", description = "This end's certificate chain, in PEM.")
    @Nullable
    File certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM (PKCS #8, no password).")
    @Nullable
    File key;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Accept only peers with a certificate that one of these has signed, in PEM.")
    @Nullable
    File authorities;

    boolean isOn() {
        return certificate != null || key != null || authorities != null;
    }

    Optional<SslContext> forClient() {
        return context(
                () -> SslContextBuilder.forClient().keyManager(certificate, key).trustManager(authorities));
    }

    Optional<SslContext> forServer() {
        if (isOn() && certificate == null) {
            throw Failure.usage("a server with TLS needs --tls-cert and --tls-key");
        }
        return context(() -> SslContextBuilder.forServer(certificate, key)
                .trustManager(authorities)
                .clientAuth(authorities == null ? ClientAuth.NONE : ClientAuth.REQUIRE));
    }

    private Optional<SslContext> context(Supplier<SslContextBuilder> builder) {
        if ((certificate == null) != (key == null)) {
            throw Failure.usage("--tls-cert and --tls-key go together");
        }
        try {
            return isOn() ? Optional.of(builder.get().build()) : Optional.empty();
        } catch (IllegalArgumentException | SSLException e) {
            throw new Failure(
                    e.getMessage() + "; TLS files must exist and be PEM, and a key PKCS #8 without a password", e);
        }
    }
}
