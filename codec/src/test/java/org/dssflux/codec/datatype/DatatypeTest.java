package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.assertFails;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatatypeTest {
    private static final Datatype INT = Predefined.INT;

    @Test
    void nothingGrowsWithACount() {
        Datatype type = Datatypes.vector(1_000_000_000_000_000L, 1, 2, INT).commit();

        assertThat(type.extent()).isEqualTo(7_999_999_999_999_996L);
        assertThat(External32.size(DATAREP, 2, type)).isEqualTo(8_000_000_000_000_000L);
        assertThat(type.dump()).hasLineCount(11).contains("1000000000000000 times");
        assertThat(committed("vector(1000000000,1,2,int)").dump()).contains("size 4000000000 ");
        assertThat(committed("darray(4,1,[1000000001,1000000000],[cyclic,cyclic],[3,7],[2,2],c,char)")
                        .size())
                .isEqualTo(500_000_001L * 499_999_997L);
    }

    @Test
    void sharedMembersAreNotExpanded() {
        Datatype type = Predefined.SHORT_INT;
        for (int level = 0; level < 50; level++) {
            type = Datatypes.hindexedBlock(1, new long[] {0, 0}, type);
        }
        Convertor convertor = Convertor.packing(Memory.of(hex("0102 0000 03040506")), 1, type.commit());
        ByteBuffer end = ByteBuffer.allocate(8);

        convertor.seek((6L << 50) - 8);
        convertor.step(end);

        assertThat(end.array()).isEqualTo(hex("0403 0201 06050403"));
        assertThat(assertFails(Reason.ARG, type::dump)).hasMessageContaining("more than 1000000 entries");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            struct([1,2,1],[0,4,12],[int,float,unsigned])        | 4 SWAP_4 at 0
            struct([1,1,1],[0,8,16],[long,int64_t,double])       | [1 SIGNED_8_TO_4 at 0, 2 SWAP_8 at 8]
            contiguous(1000,2int)                                | 2000 SWAP_4 at 0
            subarray([9,4,5],[2,4,5],[1,0,0],c,double)           | 40 SWAP_8 at 160
            subarray([8,8,8],[8,8,1],[0,0,0],c,double)           | 64 times, 64 apart (1 SWAP_8 at 0)
            struct([1,1],[0,8],[double,double_int])              | [2 SWAP_8 at 0, 1 SWAP_4 at 16]
            """)
    void thePlanFusesWhatHasTheSameEncoding(String expression, String plan) {
        assertThat(Datatype.parse(expression).shape.plan()).hasToString(plan);
    }

    @Test
    void commitLeavesTheOriginalAloneAndCopiesInheritIt() {
        Datatype open = Datatypes.contiguous(2, INT);
        Datatype committed = open.commit();

        assertThat(Stream.of(open, Datatypes.dup(open), Datatypes.contiguous(1, committed)))
                .noneMatch(Datatype::isCommitted);
        assertThat(Stream.of(committed, Datatypes.dup(committed), Datatypes.resized(INT, 0, 8)))
                .allMatch(Datatype::isCommitted);
    }

    @Test
    void argumentsAreCopied() {
        long[] numbers = {1, 2};
        Datatype[] members = {INT, Predefined.CHAR};
        Datatype type = Datatypes.struct(numbers, numbers, members);

        numbers[0] = 9;
        members[0] = Predefined.DOUBLE;

        assertThat(type).hasToString("struct([1,2],[1,2],[int,char])");
    }

    @Test
    void distributionsPrintAsTheyParse() {
        List<Distribution> all = List.of(
                Distribution.block(),
                Distribution.block(4),
                Distribution.cyclic(),
                Distribution.cyclic(2),
                Distribution.none());

        assertThat(Datatypes.darray(
                        4, 1, new long[] {4, 5, 6, 7, 8}, all, new long[] {2, 2, 1, 1, 1}, Order.FORTRAN, INT))
                .hasToString(
                        "darray(4,1,[4,5,6,7,8],[block,block,cyclic,cyclic,none],[default,4,default,2,default],[2,2,1,1,1],fortran,int)");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            contiguous(-1,int)                                      | COUNT | count must not be negative
            hvector(-1,-1,4,int)                                    | COUNT | count must not be negative
            indexed([1,-1],[0,1],int)                               | ARG   | block length
            indexed_block(-1,[],int)                                | ARG   | block length
            hindexed([1],[0,1],int)                                 | ARG   | equally long
            struct([1],[0],[int,int])                               | ARG   | equally long
            subarray([4,4],[1,1],[0],c,int)                         | ARG   | equally long
            subarray([0],[1],[0],c,int)                             | ARG   | size of dimension 0
            subarray([4],[0],[0],c,int)                             | ARG   | subsize
            subarray([4],[1],[-1],c,int)                            | ARG   | start
            darray(2,2,[8],[block],[default],[2],c,int)             | ARG   | rank must be from 0 to 1
            darray(2,0,[8,8],[block,block],[4,4],[-1,-2],c,int)     | ARG   | psize
            darray(2,0,[8],[block],[3],[2],c,int)                   | ARG   | do not cover
            darray(2,0,[8],[block],[4,4],[2],c,int)                 | ARG   | equally long
            contiguous(2305843009213693952,int)                     | ARG   | overflows 64 bits
            vector(2305843009213693952,1,0,int)                     | ARG   | overflows 64 bits
            vector(2,1,9223372036854775807,int)                     | ARG   | overflows 64 bits
            hindexed([1],[9223372036854775805],int)                 | ARG   | overflows 64 bits
            hindexed([1,1],[-9223372036854775808,0],char)           | ARG   | overflows 64 bits
            hindexed([1,1],[0,9223372036854775803],int)             | ARG   | overflows 64 bits
            resized(int,1,9223372036854775807)                      | ARG   | overflows 64 bits
            subarray([4294967296,4294967296],[1,1],[0,0],c,char)    | ARG   | overflows 64 bits
            """)
    void constructorsRefuseBadArguments(String expression, Reason expected, String reason) {
        assertThat(assertFails(expected, () -> Datatype.parse(expression))).hasMessageContaining(reason);
    }

    @Test
    void aMissingMemberIsATypeError() {
        assertFails(Reason.TYPE, () -> Datatypes.vector(1, 1, 1, null));
        assertFails(Reason.TYPE, () -> Datatypes.struct(new long[2], new long[2], INT, null));
    }

    @Test
    void theDeepestTypeWorksAndOneMoreLevelIsRefused() {
        String deepest = "darray(1,0,[1],[cyclic],[2],[1],c,".repeat(Datatype.MAX_DEPTH) + "int"
                + ")".repeat(Datatype.MAX_DEPTH);
        Datatype type = committed(deepest);
        long[] ones = LongStream.generate(() -> 1).limit(Datatype.MAX_DEPTH + 1).toArray();

        assertThat(type).hasToString(deepest);
        assertThat(type.dump()).contains("used 1");
        assertThat(type.drawing()).contains("[I i i i]");
        assertThat(packed(Memory.of(new int[] {7}), 1, type)).isEqualTo(hex("00000007"));
        assertThat(assertFails(Reason.ARG, () -> Datatypes.dup(type))).hasMessageContaining("at most 256 levels");
        assertFails(Reason.ARG, () -> Datatypes.subarray(ones, ones, new long[ones.length], Order.C, INT));
        assertThat(assertFails(Reason.ARG, () -> Datatype.parse("dup(".repeat(100_000))))
                .hasMessage("column 1025: types may nest at most 256 levels deep");
    }
}
