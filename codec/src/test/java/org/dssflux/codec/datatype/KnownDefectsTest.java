package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.assertFails;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases that Open MPI 4.1.4 or 5.0.11, or MPICH 4.0.2 or 5.0.2, get wrong, and faults that their users reported. */
class KnownDefectsTest {
    private static final Datatype INT = Predefined.INT;
    private final Memory memory = Memory.of(new int[4]);
    private final Memory packed = Memory.of(new byte[16]);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            long                        | feffffffffffffff | fffffffe
            unsigned_long               | feffffff00000000 | fffffffe
            wchar                       | ac200000         | 20ac
            long_double                 | 00000000000000c0 ff3f 000000000000 | 3fff 8000000000000000000000000000
            c_long_double_complex       | 0000000000000080 ff3f 000000000000 00000000000000a0 00c0 000000000000 \
                                        | 3fff 0000000000000000000000000000 c000 4000000000000000000000000000
            cxx_long_double_complex     | 0000000000000080 ff3f 000000000000 00000000000000a0 00c0 000000000000 \
                                        | 3fff 0000000000000000000000000000 c000 4000000000000000000000000000
            complex                     | 0000803f 000000c0 | 3f800000 c0000000
            double_complex              | 000000000000f03f 00000000000000c0 | 3ff0000000000000 c000000000000000
            short_int                   | 0102 eeee 03040506 | 0201 06050403
            long_int                    | 0100000000000000 02000000 | 00000001 00000002
            struct([1,1],[0,1],[char,int]) | 41 01020304   | 41 04030201
            contiguous(0,int)           | ''               | ''
            """)
    void convertsAsTheStandardSays(String expression, String nativeBytes, String external) {
        Datatype type = committed(expression);
        byte[] restored = blank(hex(nativeBytes).length);
        Conversions.unpackInto(Memory.of(restored), 1, type, hex(external));

        assertThat(External32.size(DATAREP, 1, type)).isEqualTo(hex(external).length);
        assertThat(packed(Memory.of(hex(nativeBytes)), 1, type)).isEqualTo(hex(external));
        assertThat(restored).isEqualTo(hex(nativeBytes));
    }

    @Test
    void aStrideOfMinusOneByteGoesBackwards() {
        Datatype type = committed("vector(5,1,-1,char)");

        assertThat(type.lowerBound()).isEqualTo(-4);
        assertThat(packed(Memory.of(hex("0102030405")).withOrigin(4), 1, type)).isEqualTo(hex("0504030201"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            hvector(3,1,5,int)                                              |  0 |  16
            hvector(2,1,17,struct([1,1],[0,8],[double,char]))               |  0 |  32
            struct([1,1,1],[4,12,0],[double,char,int])                      |  0 |  16
            struct([1,1],[0,16],[resized(int,0,8),double])                  |  0 |   8
            struct([1,1],[0,32],[resized(int,-4,12),resized(double,0,24)])  | -4 |  60
            vector(3,0,4,double)                                            |  0 |   0
            struct([1,1],[0,64],[int,contiguous(0,double)])                 |  0 |   4
            contiguous(10,resized(contiguous(0,int),-8,20))                 | -8 | 200
            """)
    void boundsFollowTheTypeMap(String expression, long lb, long extent) {
        assertThat(Datatype.parse(expression).lowerBound()).isEqualTo(lb);
        assertThat(Datatype.parse(expression).extent()).isEqualTo(extent);
    }

    @Test
    void aRankThatOwnsNothingHasTrueBoundsOfZero() {
        Datatype type = Datatype.parse("darray(4,3,[3],[block],[default],[4],c,int)");

        assertThat(List.of(type.size(), type.trueLowerBound(), type.trueExtent(), type.extent()))
                .containsExactly(0L, 0L, 0L, 12L);
    }

    @Test
    void aShortPackedBufferIsNotOverrun() {
        assertFails(Reason.TRUNCATE, () -> External32.pack(DATAREP, memory, 4, INT, packed, 15, 0));
        assertFails(Reason.TRUNCATE, () -> External32.unpack(DATAREP, packed, 15, 0, memory, 4, INT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "internal", "EXTERNAL32", "external32 ", ""})
    void anotherRepresentationIsNotIgnored(String datarep) {
        assertFails(Reason.UNSUPPORTED_DATAREP, () -> External32.pack(datarep, memory, 1, INT, packed, 16, 0));
        assertFails(Reason.UNSUPPORTED_DATAREP, () -> External32.unpack(datarep, packed, 16, 0, memory, 1, INT));
        assertFails(Reason.UNSUPPORTED_DATAREP, () -> External32.size(datarep, 1, INT));
    }

    @Test
    void aNegativePositionOrSizeIsABadArgument() {
        assertFails(Reason.ARG, () -> External32.pack(DATAREP, memory, 1, INT, packed, 16, -1));
        assertFails(Reason.ARG, () -> External32.unpack(DATAREP, packed, 16, -1, memory, 1, INT));
        assertFails(Reason.ARG, () -> External32.pack(DATAREP, memory, 1, INT, packed, -1, 0));
        assertFails(Reason.ARG, () -> External32.unpack(DATAREP, packed, -1, 0, memory, 1, INT));
    }

    @Test
    void theSizeCallRefusesANegativeCountAndTakesAnUncommittedType() {
        assertFails(Reason.COUNT, () -> External32.size(DATAREP, -1, INT));
        assertThat(External32.size(DATAREP, 2, Datatypes.vector(3, 2, 4, INT))).isEqualTo(48);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            vector(2,-1,4,int)                              | block length must not be negative
            subarray([4],[5],[0],c,int)                     | subsize of dimension 0 must be from 1 to 4
            subarray([4],[2],[3],c,int)                     | start of dimension 0 must be from 0 to 2
            darray(4,0,[8],[block],[default],[3],c,int)     | psizes multiply to 3
            darray(2,0,[8],[cyclic],[0],[2],c,int)          | darg must be at least 1
            subarray([],[],[],c,int)                        | number of dimensions
            darray(1,0,[],[],[],[],c,int)                   | number of dimensions
            darray(2,0,[8],[none],[default],[2],c,int)      | needs a psize of 1
            """)
    void aMalformedTypeIsABadArgument(String expression, String reason) {
        assertThat(assertFails(Reason.ARG, () -> Datatype.parse(expression))).hasMessageContaining(reason);
    }

    @ParameterizedTest(name = "the first chunk has {0} bytes")
    @ValueSource(ints = {3, 4, 13})
    void aChunkMayEndInsideAValueOrABlock(int cut) {
        Datatype type = committed("vector(3,2,4,int)");
        byte[] expected = hex("00000001 00000002 00000005 00000006 00000009 0000000a");
        byte[] stream = new byte[24];
        int[] restored = new int[10];

        for (Convertor convertor : List.of(
                Convertor.packing(Memory.of(IntStream.rangeClosed(1, 10).toArray()), 1, type),
                Convertor.unpacking(Memory.of(restored), 1, type))) {
            assertThat(convertor.step(ByteBuffer.wrap(stream, 0, cut))).isEqualTo(cut);
            assertThat(convertor.step(ByteBuffer.wrap(stream, cut, 24 - cut))).isEqualTo(24 - cut);
        }

        assertThat(stream).isEqualTo(expected);
        assertThat(restored).containsExactly(1, 2, 0, 0, 5, 6, 0, 0, 9, 10);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            the size call counts long as 4 bytes        | report/ompi-10-long-size
            touching fields keep their own encodings    | report/ompi-7851-name-and-number
            long double makes the round trip            | report/ompi-8918-long-double
            long double makes the round trip            | report/ompi-8918-long-double-complex
            a stride of zero is not a dense run         | report/ompi-5540-zero-stride
            a run with one value's extent overlaps      | report/ompi-6899-one-element-extent
            an explicit extent is not padded            | report/ompi-8092-extent-kept
            explicit bounds override plain neighbours   | report/ompi-8560-marker-beside-plain
            an empty type has bounds of zero            | report/ompi-6575-all-blocks-empty
            an empty type has bounds of zero            | darray/block-empty-rank
            a block dimension spans its whole row       | report/ompi-3672-cyclic-over-block
            a complex value is aligned as its parts     | report/mpich-3174-complex-alignment
            long and double convert                     | predefined/long
            long and double convert                     | predefined/double
            long and double convert                     | report/mpich-967-double-then-long
            a negative extent makes the last copy lowest | report/yaksa-111-negative-extent
            wide values may lie at odd offsets          | report/mpi4py-147-odd-offset
            """)
    void aReportedFaultIsAbsent(String promise, String vector) {
        Sample.named(vector).verify();
    }

    @Test
    void directBuffersNeedNoAlignment() {
        Sample sample = Sample.named("report/mpi4py-147-odd-offset");
        byte[] expected = sample.bytes("packed");
        ByteBuffer source =
                ByteBuffer.allocateDirect(1 + sample.bytes("memory").length).put(1, sample.bytes("memory"));
        ByteBuffer out = ByteBuffer.allocateDirect(expected.length);

        Convertor.packing(
                        Memory.of(source).withOrigin(1 + sample.number("origin")),
                        sample.number("count"),
                        sample.type())
                .step(out);

        assertThat(out.flip()).isEqualTo(ByteBuffer.wrap(expected));
    }
}
