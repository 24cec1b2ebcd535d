package org.dssflux.cli.net;

import java.util.Objects;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How to connect. {@link Remote} adds the URI, for a subcommand that takes it as its first argument. */
public class ClientOptions {
    /** The help for a URI argument. */
    public static final String URI_HELP = "A contact URI, a file whose first line is one, or host:port.";

    @Option(
            names = "--ompi-version",
            paramLabel = "VERSION",
            description = "The handshake string: 4.0.0 for all of Open MPI 4 (the default), or a 3.x release's number.")
    String ompiVersion = "4.0.0";

    @Option(
            names = "--mode",
            paramLabel = "plain|described",
            description = "How to pack. Default: plain. A debug build's daemons need described.")
    Mode mode = Mode.PLAIN;

    @Mixin
    TlsOptions tls = new TlsOptions();

    /** Returns the handshake string. */
    public String ompiVersion() {
        return ompiVersion;
    }

    /** Returns the mode in which to pack and unpack. */
    public Mode mode() {
        return mode;
    }

    /** Returns a client with the version and the TLS settings. */
    public OobClient.Builder builder() {
        OobClient.Builder client = OobClient.create().ompiVersion(ompiVersion);
        return tls.forClient().map(client::tls).orElse(client);
    }

    /** Blocks until it is connected. The caller closes the peer. */
    public Peer connect(Contact contact) {
        return Objects.requireNonNull(builder().connect(contact).block());
    }
}
