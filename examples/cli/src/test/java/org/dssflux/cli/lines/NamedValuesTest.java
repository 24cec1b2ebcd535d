package org.dssflux.cli.lines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.flux.DssFiles;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;

/** Files that carry a schema, read by a command that has none of the classes. */
class NamedValuesTest {
    enum Side {
        BUY
    }

    sealed interface Shape {}

    record Circle(float radius) implements Shape {}

    record Trade(
            long id,
            String symbol,
            Side side,
            Instant time,
            BigDecimal price,
            Optional<Shape> shape,
            Map<Integer, Bytes> byNumber,
            Map<String, Double> byName) {}

    private static final Topic<Trade> TRADES = Topic.of("trades", Trade.class).withTag(200);
    private static final Trade TRADE = new Trade(
            7,
            "\u001b[2J",
            Side.BUY,
            Instant.EPOCH,
            new BigDecimal("1.50"),
            Optional.of(new Circle(0.5f)),
            Map.of(1, Bytes.fromHex("ff")),
            Map.of("x", Double.NaN));

    @TempDir
    Path folder;

    private <T> Path file(Topic<T> topic, T value, Encoding encoding) {
        Path file = folder.resolve("values");
        DssFiles.write(
                        file,
                        topic,
                        Flux.just(value, value),
                        FrameOptions.defaults().withEncoding(encoding))
                .block();
        return file;
    }

    @ParameterizedTest
    @EnumSource
    void recordsArePrintedWithTheirFieldNames(Encoding encoding) {
        String line = """
                {"tag":200,"topic":"trades","value":{"id":7,"symbol":"\\u001B[2J","side":"BUY","time":"1970-01-01T00:00:00Z",\
                "price":1.50,"shape":{"Circle":{"radius":0.5}},"byNumber":[{"key":1,"value":"ff"}],"byName":{"x":"nan"}}}
                """;

        assertThat(dss("decode", file(TRADES, TRADE, encoding)).succeeds().out())
                .isEqualTo(line + line);
    }

    @ParameterizedTest
    @EnumSource
    void theirFramesCanBePrintedAndEncodedAgain(Encoding encoding) {
        Path file = file(TRADES, TRADE, encoding);

        assertThat(file)
                .hasBinaryContent(
                        dssReading(dss("decode", "--frames", file).succeeds().out(), "encode")
                                .succeeds()
                                .bytes());
        DssRun refused = dssReading(dss("decode", file).succeeds().out(), "encode");
        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains("dss decode --frames");
    }

    @Test
    void aSchemaWithoutNamesAddsNoLine() {
        assertThat(dss(
                                "decode",
                                "--types",
                                "int32",
                                file(Topic.of(200, DssTypes.INT32).withOneValuePerFrame(), 5, Encoding.DSS))
                        .succeeds()
                        .out()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains("{\"type\":\"int32\",\"values\":[5]}"));
    }
}
