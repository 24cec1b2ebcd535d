package org.dssflux.transport.oob;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.Strand;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.MonoSink;

/** A server's dial that is under way, and those who wait for it, in order. It runs on the table's strand. */
final class Dial {
    private static final int MAX_WAITING = 1 << 20;

    private final Strand strand;
    private final ProcessName name;
    private final Dialer dialer;
    private final Disposable.Swap attempt = Disposables.swap();
    private final Set<MonoSink<Peer>> waiting = new LinkedHashSet<>();

    Dial(Strand strand, ProcessName name, Dialer dialer) {
        this.strand = strand;
        this.name = name;
        this.dialer = dialer;
    }

    void start(Consumer<Peer> onPeer, Consumer<Throwable> onError) {
        attempt.update(dialer.connect(name)
                .doOnNext(peer -> strand.execute(() -> onPeer.accept(peer)))
                .doOnError(error -> strand.execute(() -> onError.accept(error)))
                .onErrorComplete()
                .subscribe());
    }

    void await(MonoSink<Peer> sink) {
        if (waiting.size() >= MAX_WAITING) {
            sink.error(new PeerException(
                    PeerException.Reason.BUSY, MAX_WAITING + " callers wait for the connection to " + name));
            return;
        }
        waiting.add(sink);
        sink.onCancel(() -> strand.execute(() -> waiting.remove(sink)));
    }

    /** See {@link Dialer#giveWay}. */
    boolean giveWay() {
        return dialer.giveWay();
    }

    void succeed(Peer peer) {
        attempt.dispose();
        waiting.forEach(sink -> sink.success(peer));
    }

    void fail(Throwable error) {
        attempt.dispose();
        waiting.forEach(sink -> sink.error(error));
    }
}
