package org.dssflux.transport.session;

import java.util.List;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobServer;
import reactor.core.publisher.Mono;

/** The server of the recorded session, which notes what it hears. */
final class Recording {
    private Recording() {}

    static OobServer.Builder server(OobServer.Builder builder, List<String> heard) {
        return builder.onStream(StreamTestBase.NUMBERS, (peer, values) -> {
                    peer.onClose().subscribe(null, error -> heard.add("lost"), () -> heard.add("closed"));
                    return values.doOnNext(value -> heard.add(value.toString()))
                            .doOnComplete(() -> heard.add("complete"))
                            .then();
                })
                .onRequest(StreamTestBase.DOUBLING, (peer, asked) -> {
                    heard.add("doubling " + asked);
                    return Mono.just(2 * asked);
                })
                .onStream(
                        StreamTestBase.WORDS,
                        (peer, words) -> words.doOnNext(heard::add)
                                .doOnError(StreamException.class, error -> heard.add("error " + error.code()))
                                .then());
    }
}
