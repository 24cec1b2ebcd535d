package org.dssflux.codec.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.NODE_STAT;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.records.Trips.COMPACT;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Packer;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.RandomValues;
import org.junit.jupiter.api.Test;

/** The state that compact blocks share, through failures, limits and waits for memory. */
class CompactStreamTest {
    record Note(long id, String author, List<String> words, BigDecimal amount) {}

    private static final Topic<Note> NOTES = Topic.of("notes", Note.class);

    private final Packer<Note> packer = new Packer<>(NOTES, COMPACT.withMaxFrameBytes(200_000));
    private final Unpacker<Note> unpacker = new Unpacker<>(NOTES, COMPACT);

    private static Note note(long id, String author) {
        return new Note(id, author, List.of(), null);
    }

    private List<Note> deliver() {
        ByteBuf bytes = Unpooled.wrappedBuffer(Streams.consume(packer.takeAll()));
        return Stream.generate(() -> unpacker.next(bytes))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    @Test
    void aValueThatFailsOrIsTakenBackLeavesNoTrace() {
        packer.add(note(10, "ada"));
        assertThatThrownBy(() -> packer.add(new Note(500, "bo", List.of(), BigDecimal.ONE.movePointLeft(200_000))))
                .hasMessageEndingWith("in Note.amount");
        packer.add(note(11, "bo"));
        packer.add(note(900, "cy"));
        packer.undo();
        packer.add(note(12, "cy"));
        assertThatThrownBy(() -> packer.add(new Note(7, "di", List.of("x".repeat(300_000)), null)))
                .hasMessageContaining("exceeds the frame limit");
        packer.add(note(13, "di"));

        assertThat(deliver()).containsExactly(note(10, "ada"), note(11, "bo"), note(12, "cy"), note(13, "di"));
    }

    @Test
    void varintsOfEveryLengthAreAsSpecified() {
        record Count(long value) {}
        MessageCodec<Count> codec = MessageCodec.of(Count.class);
        for (int bit = 0; bit < Long.SIZE; bit++) {
            for (long zigzag : new long[] {(1L << bit) - 1, 1L << bit, 0x5A5A_5A5A_5A5A_5A5BL >>> bit}) {
                ByteBuf expected = Unpooled.buffer();
                for (long rest = zigzag; expected.writerIndex() == 0 || rest != 0; rest >>>= 7) {
                    expected.writeByte((int) (rest & 0x7F) | (rest >>> 7 == 0 ? 0 : 0x80));
                }
                Count count = new Count((zigzag >>> 1) ^ -(zigzag & 1));
                byte[] bytes = codec.toBytes(count);
                assertThat(Arrays.copyOfRange(bytes, 10, bytes.length)).isEqualTo(Streams.consume(expected));
                assertThat(codec.fromBytes(bytes)).isEqualTo(count);
            }
        }
    }

    @Test
    void stringsThatShareAKeyOrAHashStayApart() {
        List<String> authors = List.of(
                "",
                "\0",
                "\0a",
                "a",
                "\u0080",
                "\1\0",
                "123456789",
                "0123456789",
                "1123456789",
                "AaAaAaAaAa",
                "BBBBBBBBBB");
        List<Note> sent = Stream.concat(authors.stream(), authors.stream())
                .map(author -> note(1, author))
                .toList();
        sent.forEach(packer::add);

        assertThat(deliver()).isEqualTo(sent);
    }

    @Test
    void aValueThatOnlyFitsABlockOfItsOwnGetsOne() {
        List<Note> sent = List.of(
                new Note(1, "a", List.of("x".repeat(150_000)), null),
                new Note(2, "b", List.of("y".repeat(150_000)), null));
        sent.forEach(packer::add);

        assertThat(deliver()).isEqualTo(sent);
    }

    @Test
    void aValueThatWaitsForMemoryIsReadAgainFromTheSameState() {
        Note large = new Note(1000, "new", Collections.nCopies(1000, "word"), null);
        List.of(note(5, "old"), large, note(1001, "new")).forEach(packer::add);
        unpacker.allowDecoded(1000);

        assertThat(deliver()).containsExactly(note(5, "old"));
        unpacker.allowDecoded(unpacker.decodedWanted());
        assertThat(List.of(unpacker.poll(), unpacker.poll())).containsExactly(large, note(1001, "new"));
        assertThat(unpacker.dictionaryBytes()).isEqualTo(packer.dictionaryBytes());
    }

    @Test
    void dictionariesStayWithinTheirAllowanceAndCanBeGivenUp() {
        Random random = new Random(1);
        for (long allowance : List.of(Long.MAX_VALUE, 10_000L, 0L, 500L)) {
            packer.allowDictionary(allowance);
            for (int block = 0; block < 40; block++) {
                List<Note> sent = Stream.generate(() -> note(1, "author-" + random.nextInt(6000)))
                        .limit(1000)
                        .toList();
                sent.forEach(packer::add);

                assertThat(deliver()).isEqualTo(sent);
                assertThat(unpacker.dictionaryBytes())
                        .isEqualTo(packer.dictionaryBytes())
                        .isLessThanOrEqualTo(Math.min(allowance, Packer.MAX_DICTIONARY_BYTES));
            }
            assertThat(Math.min(allowance, Packer.MAX_DICTIONARY_BYTES) - packer.dictionaryBytes())
                    .isLessThan(100);
        }
        packer.forget();

        assertThat(deliver()).isEmpty();
        assertThat(unpacker.dictionaryBytes()).isZero();
    }

    @Test
    void stringsThatNeverRepeatTakeLittleOfTheDictionary() {
        IntStream.range(0, 5000).forEach(i -> packer.add(note(i, "unique-" + i)));

        assertThat(packer.dictionaryBytes()).isLessThan(Packer.MAX_DICTIONARY_BYTES / 10);
    }

    @Test
    void aBlockThatDependsOnAMissingOneIsRefused() {
        packer.add(note(1, "a"));
        packer.takeAll().release();
        packer.add(note(2, "a"));

        assertThatThrownBy(this::deliver).hasMessageContaining("a compact block that starts afresh");
    }

    @Test
    void theBuiltInStatisticsHaveACompactFormWithTheirOwnLimits() {
        RandomValues random = new RandomValues(1);
        ProcessStats sample = new ProcessStats(
                "node-1",
                3,
                4711,
                "solver",
                'R',
                new Timeval(12, 500),
                20,
                (short) 4,
                1.5f,
                2,
                3,
                4,
                (short) 7,
                new Timeval(1_700_000_000, 9));
        ProcessStats tooLong = new ProcessStats(
                "n".repeat(32),
                3,
                4711,
                "solver",
                'R',
                Timeval.ZERO,
                20,
                (short) 4,
                1.5f,
                2,
                3,
                4,
                (short) 7,
                Timeval.ZERO);
        NodeStats node = random.of(NodeStats.class);

        assertThat(Trips.across(PSTAT, sample, PSTAT, Encoding.COMPACT)).isEqualTo(sample);
        assertThat(Trips.across(PSTAT, sample, PSTAT.map(ProcessStats::pid, pid -> sample), Encoding.COMPACT))
                .isEqualTo(4711);
        assertThat(Trips.across(NODE_STAT, node, NODE_STAT, Encoding.COMPACT)).isEqualTo(node);
        assertThatThrownBy(() -> PSTAT.toBytes(tooLong)).hasMessageContaining("at most 31 bytes");
        assertThat(Topic.of(200, PSTAT).prefersCompact()).isTrue();
        assertThat(List.of(
                        Topic.of(200, PSTAT).withDssOnly(),
                        Topic.of(200, PSTAT).withReals(Reals.SIX_DECIMALS),
                        NOTES.withMode(Mode.DESCRIBED),
                        Topic.of(200, VersionsTest.TASK)))
                .noneMatch(Topic::prefersCompact);
    }
}
