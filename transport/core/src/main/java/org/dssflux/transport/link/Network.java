package org.dssflux.transport.link;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import reactor.core.publisher.Mono;

/** Where wires come from. Failures are {@link PeerException}s. */
public interface Network {
    /** A port that accepts connections until it is closed. */
    record Listener(InetSocketAddress address, Mono<Void> close) {}

    /** Looks a host up. */
    Mono<List<InetSocketAddress>> resolve(InetSocketAddress address);

    /** Connects to a resolved address. */
    Mono<Wire> dial(InetSocketAddress address);

    /** Listens on a resolved address, handing over each connection on its own loop. */
    Mono<Listener> listen(InetSocketAddress address, Consumer<Wire> accept);
}
