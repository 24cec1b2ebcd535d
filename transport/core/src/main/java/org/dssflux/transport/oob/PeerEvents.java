package org.dssflux.transport.oob;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.dssflux.transport.link.Strand;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/** Tells subscribers who comes and goes, each through a bounded queue of its own. It runs on the table's strand. */
final class PeerEvents {
    private static final int MAX_QUEUED = 65_536;

    private final Strand strand;
    private final Collection<Peer> present;
    private final Set<FluxSink<PeerEvent>> subscribers = new LinkedHashSet<>();
    private boolean completed;

    PeerEvents(Strand strand, Collection<Peer> present) {
        this.strand = strand;
        this.present = present;
    }

    Flux<PeerEvent> flux() {
        return Flux.<PeerEvent>create(sink -> strand.execute(() -> subscribe(sink)))
                .onBackpressureBuffer(MAX_QUEUED, unseen -> {}, BufferOverflowStrategy.ERROR);
    }

    private void subscribe(FluxSink<PeerEvent> sink) {
        if (completed) {
            sink.complete();
            return;
        }
        subscribers.add(sink);
        sink.onDispose(() -> strand.execute(() -> subscribers.remove(sink)));
        present.forEach(peer -> sink.next(new PeerEvent.Joined(peer)));
    }

    void publish(PeerEvent event) {
        subscribers.forEach(sink -> sink.next(event));
    }

    void complete() {
        completed = true;
        subscribers.forEach(FluxSink::complete);
    }
}
