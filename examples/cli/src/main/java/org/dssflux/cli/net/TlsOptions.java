package org.dssflux.cli.net;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.oob.OobBuilder;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Any of these options turns TLS on. */
final class TlsOptions {
    @Mixin
    KeyOption shared = new KeyOption();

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
        return shared.file().isPresent() || hasOwnFiles();
    }

    boolean verifiesClients() {
        return shared.file().isPresent() || authorities != null;
    }

    OobClient.Builder forClient(OobClient.Builder client) {
        return secure(
                client,
                () -> SslContextBuilder.forClient().keyManager(certificate, key).trustManager(authorities));
    }

    OobServer.Builder forServer(OobServer.Builder server) {
        return secure(server, () -> {
            if (certificate == null) {
                throw Failure.usage("a server with TLS needs --tls-cert and --tls-key");
            }
            return SslContextBuilder.forServer(certificate, key)
                    .trustManager(authorities)
                    .clientAuth(authorities == null ? ClientAuth.NONE : ClientAuth.REQUIRE);
        });
    }

    private boolean hasOwnFiles() {
        return certificate != null || key != null || authorities != null;
    }

    private <B extends OobBuilder<B>> B secure(B end, Supplier<SslContextBuilder> ownFiles) {
        if (!hasOwnFiles()) {
            return shared.file().map(end::key).orElse(end);
        }
        if (shared.file().isPresent()) {
            throw Failure.usage("--key takes the place of the --tls-* options; give one or the other");
        }
        return end.tls(context(ownFiles));
    }

    private SslContext context(Supplier<SslContextBuilder> builder) {
        if ((certificate == null) != (key == null)) {
            throw Failure.usage("--tls-cert and --tls-key go together");
        }
        try {
            return builder.get().build();
        } catch (IllegalArgumentException | SSLException e) {
            throw new Failure(
                    e.getMessage() + "; TLS files must exist and be PEM, and a key PKCS #8 without a password", e);
        }
    }
}
