package org.dssflux.cli.net;

import java.nio.file.Path;
import java.util.Objects;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.TlsFiles;
import org.dssflux.transport.oob.OobBuilder;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Any of these options turns TLS on. The library reads the files again when they change. */
final class TlsOptions {
    @Mixin
    KeyOption shared = new KeyOption();

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "This end's certificate chain, in PEM.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM (PKCS #8, no password).")
    @Nullable
    Path key;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Accept only peers with a certificate that one of these has signed, in PEM.")
    @Nullable
    Path authorities;

    boolean isOn() {
        return shared.file().isPresent() || hasOwnFiles();
    }

    boolean verifiesClients() {
        return shared.file().isPresent() || authorities != null;
    }

    OobClient.Builder forClient(OobClient.Builder client) {
        return secure(client, false);
    }

    OobServer.Builder forServer(OobServer.Builder server) {
        return secure(server, true);
    }

    private boolean hasOwnFiles() {
        return certificate != null || key != null || authorities != null;
    }

    private <B extends OobBuilder<B>> B secure(B end, boolean listens) {
        if (!hasOwnFiles()) {
            return shared.file().map(end::key).orElse(end);
        }
        if (shared.file().isPresent()) {
            throw Failure.usage("--key takes the place of the --tls-* options; give one or the other");
        }
        if (certificate != null && key != null) {
            TlsFiles own = TlsFiles.of(certificate, key);
            return end.tls(authorities == null ? own : own.withAuthorities(authorities));
        }
        if (certificate != null || key != null) {
            throw Failure.usage("--tls-cert and --tls-key go together");
        }
        if (listens) {
            throw Failure.usage("a server with TLS needs --tls-cert and --tls-key");
        }
        return end.tls(TlsFiles.trusting(Objects.requireNonNull(authorities)));
    }
}
