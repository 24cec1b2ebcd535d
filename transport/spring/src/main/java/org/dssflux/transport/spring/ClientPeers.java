package org.dssflux.transport.spring;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.dssflux.transport.oob.Peer;

/** The sessions that each client has now, so that a health check need not dial. */
final class ClientPeers {
    private final Map<String, Set<Peer>> byClient = new ConcurrentHashMap<>();

    Consumer<Peer> listener(String client) {
        Set<Peer> peers = byClient.computeIfAbsent(client, name -> ConcurrentHashMap.newKeySet());
        return peer -> {
            peers.add(peer);
            peer.onClose().onErrorComplete().subscribe(null, null, () -> peers.remove(peer));
        };
    }

    /** Returns the best state among each client's sessions. */
    Map<String, String> states() {
        Map<String, String> states = new TreeMap<>();
        byClient.forEach((client, peers) -> states.put(
                client,
                peers.stream()
                        .map(peer -> peer.state().status())
                        .sorted()
                        .map(Enum::name)
                        .findFirst()
                        .orElse("NO_SESSION")));
        return states;
    }
}
