package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.Conversions.randomBytes;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares the plan with a naive walk of the type map. */
class PlanPropertyTest {
    private static final int LARGEST_MEMORY = 1 << 18;
    private static final int MOST_ENTRIES = 4000;

    @Test
    void randomNestedTypesConvertAsTheirTypeMapsDo() {
        assertThat(check(0, 500)).isGreaterThan(420);
    }

    @Test
    @Tag("long")
    void manyMoreDoToo() {
        assertThat(check(500, 10_000)).isGreaterThan(8000);
    }

    /** Returns how many of the types were small enough to convert. */
    private static int check(int firstSeed, int lastSeed) {
        int converted = 0;
        for (int seed = firstSeed; seed < lastSeed; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            TypeMap map = new RandomTypes(random).next(random.nextInt(1, 5));
            try {
                converted += check(map, random) ? 1 : 0;
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + map.expression(), e);
            }
        }
        return converted;
    }

    private static boolean check(TypeMap map, Random random) {
        Datatype type = committed(map.expression());
        assertThat(type).hasToString(map.expression());
        assertThat(List.of(type.size(), type.lowerBound(), type.extent(), type.trueLowerBound(), type.trueExtent()))
                .containsExactly(map.size(), map.lb(), map.extent(), map.trueLb(), map.trueUb() - map.trueLb());
        assertThat(type.dump()).contains("nbElems " + map.entries().size() + " ");
        checkSearch(type, map, random);

        // Some counts fill more than one tile.
        int count =
                map.entries().size() < 12 && random.nextInt(4) == 0 ? random.nextInt(250, 320) : random.nextInt(1, 5);
        TypeMap items = TypeMap.of("", map.block(count, 0));
        long span = items.trueUb() - items.trueLb();
        if (span > LARGEST_MEMORY || items.entries().size() > MOST_ENTRIES) {
            return false;
        }
        checkPack(type, count, items, randomBytes(random.nextLong(), (int) span), random);
        checkUnpack(type, count, items, (int) span, random);
        return true;
    }

    private static void checkSearch(Datatype type, TypeMap map, Random random) {
        long from = random.nextLong(map.trueLb() - 2, map.trueUb() + 2);
        assertThat(new Search(type.shape).nextData(from))
                .isEqualTo(map.entries().stream()
                        .filter(entry -> entry.displacement() + entry.value().size() > from)
                        .mapToLong(entry -> Math.max(entry.displacement(), from))
                        .min());
        assertThat(type.drawing()).containsPattern("(?m)^ *-?\\d+ .*[\\[|\\]]");
    }

    private static void checkPack(Datatype type, int count, TypeMap items, byte[] source, Random random) {
        int origin = (int) -items.trueLb();
        byte[] expected = items.pack(source, origin);
        Memory memory = Memory.of(buffer(source, random)).withOrigin(origin).withTruncation();
        assertThat(packed(memory, count, type)).isEqualTo(expected);

        Convertor convertor = Convertor.packing(memory, count, type);
        int from = random.nextInt(expected.length + 1);
        ByteBuffer stream = buffer(Arrays.copyOf(Arrays.copyOf(expected, from), expected.length), random);
        convertor.seek(from);
        Conversions.finish(convertor, stream, chunkSize(random));
        assertThat(stream).isEqualTo(ByteBuffer.wrap(expected));
    }

    /** Unpacks random bytes, so that overlapping entries show the order in which they were written. */
    private static void checkUnpack(Datatype type, int count, TypeMap items, int span, Random random) {
        int origin = (int) -items.trueLb();
        int[] starts = items.starts();
        byte[] stream = randomBytes(random.nextLong(), starts[starts.length - 1]);
        byte[] expected = blank(span);
        items.unpack(stream, 0, expected, origin);
        byte[] whole = blank(span);
        Conversions.unpackInto(Memory.of(whole).withOrigin(origin).withTruncation(), count, type, stream);
        assertThat(whole).isEqualTo(expected);

        int target = random.nextInt(stream.length + 1);
        int first = (int) IntStream.of(starts).filter(start -> start <= target).count() - 1;
        byte[] expectedTail = blank(span);
        items.unpack(stream, first, expectedTail, origin);
        ByteBuffer tail = buffer(blank(span), random);
        Convertor convertor =
                Convertor.unpacking(Memory.of(tail).withOrigin(origin).withTruncation(), count, type);
        assertThat(convertor.seek(target)).isEqualTo(starts[first]);
        Conversions.finish(convertor, buffer(stream, random), chunkSize(random));
        assertThat(tail).isEqualTo(ByteBuffer.wrap(expectedTail));
    }

    private static int chunkSize(Random random) {
        return 1 + random.nextInt(random.nextBoolean() ? 10 : 500);
    }

    private static ByteBuffer buffer(byte[] bytes, Random random) {
        return random.nextBoolean()
                ? ByteBuffer.wrap(bytes)
                : ByteBuffer.allocateDirect(bytes.length).put(0, bytes);
    }
}
