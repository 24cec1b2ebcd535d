package org.dssflux.cli.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.fixtures.RandomValues.unfolded;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.RandomValues;
import org.dssflux.fixtures.Zoo;
import org.dssflux.transport.Contact;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A Java program streams records to a {@code dss listen} that has none of its classes. */
class ListenToRecordsTest {
    @TempDir
    Path directory;

    @Test
    void theyArePrintedWithTheirFieldNames() {
        Topic<Zoo.Line> topic = Topic.of("lines", Zoo.Line.class);

        assertThat(listenTo(topic, List.of(new Zoo.Line("nut", 3, 0.5))))
                .singleElement()
                .asString()
                .endsWith("\"topic\":\"lines\",\"value\":{\"sku\":\"nut\",\"quantity\":3,\"price\":0.5}}");
    }

    @ParameterizedTest
    @FieldSource("org.dssflux.fixtures.Zoo#ALL")
    <T> void aRecordingGivesThemBackAsValuesAndAsTheSameLines(Class<T> type) {
        Topic<T> topic = Topic.of("zoo", type);
        RandomValues random = new RandomValues(1);
        List<T> sent = Stream.generate(() -> random.of(type)).limit(30).toList();
        Path log = directory.resolve("log");
        listenTo(topic, sent, "--record", log);

        assertThat(unfolded(Log.read(log, topic).collectList().block())).isEqualTo(unfolded(sent));
        assertThat(dss("decode", log).succeeds().lines()).hasSameSizeAs(sent).isEqualTo(listenTo(topic, sent));
    }

    private <T> List<String> listenTo(Topic<T> topic, List<T> values, Object... options) {
        Path uri = directory.resolve("uri");
        Object[] arguments = Stream.concat(Stream.of("listen", "--uri-file", uri), Stream.of(options))
                .toArray();
        try (DssRun listener = dss(arguments).awaitErr("listening")) {
            Mono.usingWhen(
                            OobClient.connect(Contact.of(uri)),
                            peer -> peer.send(topic, Flux.fromIterable(values)),
                            Peer::shutdown)
                    .block();
            return listener.stop().succeeds().lines();
        }
    }
}
