package org.dssflux.transport.oob;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.Wire;
import reactor.core.publisher.Mono;

/** A network on which every host has the address that a test chooses. */
record Resolving(Network real, Supplier<InetSocketAddress> answer) implements Network {
    @Override
    public Mono<List<InetSocketAddress>> resolve(InetSocketAddress address) {
        return Mono.fromSupplier(() -> List.of(answer.get()));
    }

    @Override
    public Mono<Wire> dial(InetSocketAddress address) {
        return real.dial(address);
    }

    @Override
    public Mono<Listener> listen(InetSocketAddress address, Consumer<Wire> accept) {
        return real.listen(address, accept);
    }
}
