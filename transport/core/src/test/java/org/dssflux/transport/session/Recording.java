package org.dssflux.transport.session;

import java.util.List;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobServer;
import reactor.core.publisher.Mono;

/** The servers of the recorded sessions, which note what they hear. */
final class Recording {
    record Point(int x, String label) {}

    record Sum(String note, long total) {}

    static final Topic<Point> POINTS = Topic.of("points", Point.class);
    static final CallTopic<Point, Sum> ADD = CallTopic.of("add", Point.class, Sum.class);
    static final CallTopic<Integer, Bytes> FETCH = CallTopic.of(204, DssTypes.INT32, DssTypes.BYTE_OBJECT);

    private Recording() {}

    static OobServer.Builder serverWithFeatures(OobServer.Builder builder, List<String> heard) {
        return server(builder, heard)
                .onStream(
                        POINTS,
                        (peer, points) -> points.doOnNext(point -> heard.add(point.x() + point.label()))
                                .doOnComplete(
                                        () -> heard.add(points.headers().asMap().toString()))
                                .then())
                .onRequest(ADD, (peer, point) -> {
                    heard.add("adding " + point.x() + point.label());
                    return Mono.just(new Sum("", point.x() + 1));
                })
                .onRequestStream(FETCH, (peer, size) -> Mono.just(StreamTestBase.blob(size)))
                .onMessage(
                        StreamTestBase.BLOBS,
                        (peer, blob) ->
                                Mono.fromRunnable(() -> heard.add("blob " + blob.equals(StreamTestBase.blob(25_000)))));
    }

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
