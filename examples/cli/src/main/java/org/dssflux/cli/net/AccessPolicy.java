package org.dssflux.cli.net;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whom a server lets in: those whose certificate it verifies, or else its own user, unless it is told otherwise. */
final class AccessPolicy {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    @Option(
            names = "--insecure",
            description = "Admit anyone who can reach the port, other users of this host too. MPI jobs on other hosts"
                    + " need it, because Open MPI cannot authenticate.")
    boolean insecure;

    @Mixin
    TlsOptions tls = new TlsOptions();

    /** Returns the server with its rule, or fails if the options give none that suits this address. */
    OobServer.Builder guard(OobServer.Builder server, InetAddress address) {
        OobServer.Builder secured = tls.forServer(server);
        if (!address.isLoopbackAddress() && !tls.isOn() && !insecure) {
            throw Failure.usage("other hosts can reach " + address.getHostAddress() + ", so give --key FILE (from"
                    + " 'dss keygen FILE'), the --tls-* options, or --insecure to admit anyone, as MPI jobs need");
        }
        return insecure || tls.verifiesClients() ? secured : secured.sameUserOnly();
    }

    /** Returns the clients to probe an earlier server with. The plain one is first, as TLS can freeze Open MPI's daemons. */
    List<OobClient.Builder> probers() {
        OobClient.Builder plain = OobClient.create().limits(Limits.defaults().withHandshakeTimeout(PROBE_TIMEOUT));
        return tls.isOn() ? List.of(plain, tls.forClient(plain)) : List.of(plain);
    }

    /** Says who gets in at this address, where that may be a surprise. */
    Optional<String> warning(InetAddress address) {
        if (address.isLoopbackAddress() || tls.verifiesClients()) {
            return Optional.empty();
        }
        return Optional.of(
                insecure
                        ? "anyone who can reach the port is admitted; see --key"
                        : "without --tls-ca no client is verified, so anyone who can reach the port from another host is admitted,"
                                + " and from this one only your own user; add --tls-ca, or use --key");
    }
}
