package org.dssflux.cli.net;

import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.Peer;
import picocli.CommandLine.Parameters;

/** The client's options, and URI as the first argument. The subcommand's own arguments start at index 1. */
public final class Remote extends ClientOptions {
    @Parameters(index = "0", paramLabel = "URI", description = URI_HELP)
    String uri = "";

    /** Returns where to connect. */
    public Contact contact() {
        return Contact.parse(uri);
    }

    /** Blocks until it is connected. The caller closes the peer. */
    public Peer connect() {
        return connect(contact());
    }
}
