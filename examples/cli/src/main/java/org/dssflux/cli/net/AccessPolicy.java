package org.dssflux.cli.net;

import java.net.InetAddress;
import java.util.Optional;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.oob.OobServer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whom a server lets in: those whose certificate it verifies, or else its own user, unless it is told otherwise. */
final class AccessPolicy {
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

    /** Says who gets in at this address, where that may be a surprise. */
    Optional<String> warning(InetAddress address) {
        if (address.isLoopbackAddress() || tls.verifiesClients()) {
            return Optional.empty();
        }
        return Optional.of(
                insecure
                        ? "anyone who can reach the port is admitted; see --key"
                        : "without --tls-ca no client is verified, so anyone who can reach the port from another host is admitted; add --tls-ca, or use --key");
    }
}
