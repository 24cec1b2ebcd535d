package org.dssflux.transport.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.Field.item;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.dssflux.codec.Default;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;

class DssSerdeTest {
    record NewerTrade(String symbol, @Default("XNYS") String venue, long id) {}

    record Swapped(String id, long symbol) {}

    record Book(int desk, List<String> path) {}

    record Folder(int desk, List<String> path) {}

    record WiderBook(int desk, List<String> path, @Default int region) {}

    record Tagged(Set<String> tags) {}

    record Nested(List<Counted> all) {}

    record Counted(Map<String, Integer> counts) {}

    record Priced(double price) {}

    record Innocent(String set, int map, long doubled) {}

    private static final Trade TRADE = new Trade(300, "ACME");
    private static final Book BOOK = new Book(7, List.of("eu", "fx", "eu"));
    private static final DssCodec<Trade> CODEC = MessageCodec.of(Trade.class);

    private static <T> byte[] write(Serde<T> serde, T value) {
        return serde.serializer().serialize("trades", value);
    }

    private static <T> T read(Serde<T> serde, byte[] bytes) {
        return serde.deserializer().deserialize("trades", bytes);
    }

    private static void assertRefused(Serde<?> serde, byte[] bytes, String... words) {
        assertThatThrownBy(() -> read(serde, bytes))
                .isInstanceOf(SerializationException.class)
                .hasMessageContainingAll(words);
    }

    private static <T> void assertGolden(String file, Serde<T> serde, T value) {
        byte[] golden = Resources.bytes("golden/kafka-v1/" + file);
        assertThat(read(serde, golden)).isEqualTo(value);
        assertThat(write(serde, value)).isEqualTo(golden);
    }

    @Test
    void goldenFiles() {
        assertGolden("value.bin", Trade.SERDE, TRADE);
        assertGolden("value-without-schema.bin", DssSerde.withoutSchema(CODEC), TRADE);
        assertGolden("key.bin", DssSerde.forKeys(Book.class), BOOK);
    }

    @Test
    void versionsThatHaveNeverMetReadEachOther() {
        DssSerde<NewerTrade> newer = DssSerde.of(NewerTrade.class);

        assertThat(read(newer, write(Trade.SERDE, TRADE))).isEqualTo(new NewerTrade("ACME", "XNYS", 300));
        assertThat(read(Trade.SERDE, write(newer, new NewerTrade("ACME", "XLON", 300))))
                .isEqualTo(TRADE);
    }

    @Test
    void withoutItsSchemaAValueNeedsAReaderThatWasToldIt() {
        DssCodec<NewerTrade> newer = MessageCodec.of(NewerTrade.class);
        byte[] bare = write(DssSerde.withoutSchema(newer), new NewerTrade("ACME", "XLON", 300));

        assertRefused(
                Trade.SERDE, bare, "trades", "%016x".formatted(newer.describe().fingerprint()));
        assertThat(read(DssSerde.withoutSchema(CODEC, newer.describe()), bare)).isEqualTo(TRADE);
        assertThat(read(DssSerde.withoutSchema(newer), write(Trade.SERDE, TRADE)))
                .isEqualTo(new NewerTrade("ACME", "XNYS", 300));
    }

    @Test
    void anyCodecWorks() {
        MessageCodec<Trade> first = MessageCodec.of(symbol -> new Trade(0, symbol), item(STRING, Trade::symbol));
        MessageCodec<Trade> second = MessageCodec.of(
                (String symbol, Integer id) -> new Trade(id, symbol),
                item(STRING, Trade::symbol),
                item(INT32, trade -> (int) trade.id(), 5));
        DssSerde<Trade> older = DssSerde.of(first.extensible());
        DssSerde<Trade> newer = DssSerde.of(second.extensible());

        assertThat(read(older, write(newer, TRADE))).isEqualTo(new Trade(0, "ACME"));
        assertThat(read(newer, write(older, TRADE))).isEqualTo(new Trade(5, "ACME"));
        assertRefused(DssSerde.of(first), write(DssSerde.of(second), TRADE), "expects");
        assertThat(read(DssSerde.of(STRING.list()), write(DssSerde.of(STRING.list()), List.of("a", "é"))))
                .containsExactly("a", "é");
    }

    @Test
    void nullStaysNull() {
        assertThat(write(Trade.SERDE, null)).isNull();
        assertThat(read(Trade.SERDE, null)).isNull();
    }

    @Test
    void whatIsNotItsOwnIsRefused() {
        byte[] good = write(Trade.SERDE, TRADE);

        assertRefused(DssSerde.of(Swapped.class), good, "trades", "id");
        assertRefused(Trade.SERDE, "{\"id\":1}".getBytes(UTF_8), "7b");
        assertRefused(Trade.SERDE, Arrays.copyOf(good, good.length + 1), "more bytes");
        for (int length = 0; length < good.length; length++) {
            assertRefused(Trade.SERDE, Arrays.copyOf(good, length), "trades");
        }
        assertThatThrownBy(() -> write(DssSerde.of(UINT8), 256)).isInstanceOf(SerializationException.class);
    }

    @Test
    void damageToTheSchemaIsRefusedOrHarmless() {
        byte[] good = write(Trade.SERDE, TRADE);
        int beforeValue = good.length - CODEC.toBytes(TRADE).length + 9;
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            byte[] damaged = good.clone();
            damaged[random.nextInt(beforeValue)] = (byte) random.nextInt(256);
            try {
                assertThat(read(Trade.SERDE, damaged)).isEqualTo(TRADE);
            } catch (SerializationException expected) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
    }

    @Test
    void equalKeysHaveEqualBytes() {
        DssSerde<Book> keys = DssSerde.forKeys(Book.class);
        byte[] first = write(keys, BOOK);
        write(keys, new Book(99, List.of("fx")));

        assertThat(write(keys, new Book(7, Arrays.asList("eu,fx,eu".split(",", -1)))))
                .isEqualTo(first);
        assertThat(write(DssSerde.forKeys(Folder.class), new Folder(7, BOOK.path())))
                .isEqualTo(first);
    }

    @Test
    void keysThatCouldNotMeetAreRefused() {
        DssSerde<Book> keys = DssSerde.forKeys(Book.class);

        assertRefused(DssSerde.forKeys(WiderBook.class), write(keys, BOOK), "a key");
        assertRefused(keys, write(DssSerde.of(Book.class), BOOK), "forKeys");
        Map.of(
                        "a set", MessageCodec.of(Tagged.class),
                        "a map", MessageCodec.of(Nested.class),
                        "a double", MessageCodec.of(Priced.class),
                        "a float", DssTypes.FLOAT_ARRAY)
                .forEach((cause, codec) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> DssSerde.forKeys(codec))
                        .withMessageContaining(cause));
        assertThat(write(DssSerde.forKeys(Innocent.class), new Innocent("", 1, 2)))
                .isNotEmpty();
    }
}
