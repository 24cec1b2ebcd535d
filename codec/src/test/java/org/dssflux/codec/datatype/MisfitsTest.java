package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.assertFails;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.Conversions.unpackInto;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.test.StepVerifier;

/** Values that external32, or x87, has no room for. */
class MisfitsTest {
    private static final String QUAD_ONE = "3fff0000000000000000000000000000";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long          | 00000080ffffffff 0500000001000000 | offset 8 of the memory: the long 4294967301  | 80000000 00000005
            long          | ffffff7f00000000 0000008000000000 | the long 2147483648                          | 7fffffff 80000000
            unsigned_long | ffffffff00000000 ffffffffffffffff | the unsigned_long 18446744073709551615       | ffffffff ffffffff
            wchar         | ffff0000 00f60100                 | offset 4 of the memory: the wchar 128512     | ffff f600
            long_int      | 0100000000000000 0200000000000000 0500000001000000 0300000000000000 \
                          | offset 16 of the memory: the long 4294967301 | 00000001 00000002 00000005 00000003
            long_double   | 0000000000000080 ff3f000000000000 0000000000000000 ff3f000000000000 \
                          | no x87 number | 3fff0000000000000000000000000000 3fff0000000000000000000000000000
            """)
    void packingNamesTheElementAndChangesNothingUnlessAskedToTruncate(
            String name, String bytes, String problem, String truncated) {
        Datatype type = committed(name);
        Memory memory = Memory.of(hex(bytes));
        byte[] out = blank(hex(truncated).length);

        assertThat(assertFails(
                        Reason.CONVERSION,
                        () -> External32.pack(DATAREP, memory, 2, type, Memory.of(out), out.length, 0)))
                .hasMessageContainingAll("element 1,", problem, "withTruncation");
        assertThat(out).isEqualTo(blank(out.length));
        assertThat(packed(memory, 1, type)).isEqualTo(Arrays.copyOf(hex(truncated), out.length / 2));
        assertThat(packed(memory.withTruncation().withOrigin(0), 2, type)).isEqualTo(hex(truncated));
    }

    @Test
    void theFirstMisfitOfTheStreamIsNamed() {
        long[] structs = {1, 0, 2, 3, 0, 1L << 40, 1L << 41, 0, 4};

        assertThat(assertFails(
                        Reason.CONVERSION,
                        () -> packed(Memory.of(structs), 3, committed("struct([1,1],[0,16],[long,unsigned_long])"))))
                .isInstanceOfSatisfying(ConversionException.class, e -> {
                    assertThat(e.item()).isOne();
                    assertThat(e.offset()).isEqualTo(40);
                });
    }

    @Test
    void aConvertorStopsBeforeTheChunkThatHasAnyOfTheValue() {
        Convertor convertor = Convertor.packing(Memory.of(new long[] {1, 4_294_967_301L}), 2, Predefined.LONG);
        convertor.step(ByteBuffer.allocate(3));
        ByteBuffer chunk = ByteBuffer.wrap(blank(2));

        assertFails(Reason.CONVERSION, () -> convertor.step(chunk));

        assertThat(convertor.position()).isEqualTo(3);
        assertThat(chunk).isEqualTo(ByteBuffer.wrap(blank(2)));
    }

    @Test
    void aStreamFailsThereEvenUnderOnErrorContinue() {
        DatatypeFlux longs = DatatypeFlux.of(Memory.of(new long[] {1, 4_294_967_301L}), 2, Predefined.LONG);

        StepVerifier.create(longs.withChunkBytes(4)
                        .packSlices()
                        .filter(slice -> true)
                        .onErrorContinue((error, value) -> {}))
                .expectNextCount(1)
                .verifyError(ConversionException.class);
    }

    @ParameterizedTest
    @CsvSource({"3fff0000000000000000000000000001", "3fff0000000000000001000000000000"})
    void unpackingRoundsALongDoubleOnlyWhenAsked(String tooPrecise) {
        byte[] stream = hex(QUAD_ONE + tooPrecise);
        byte[] memory = blank(32);

        assertThat(assertFails(
                        Reason.CONVERSION, () -> unpackInto(Memory.of(memory), 2, Predefined.LONG_DOUBLE, stream)))
                .hasMessageContaining("element 1, at offset 16");
        assertThat(memory).isEqualTo(blank(32));
        Convertor bytewise = Convertor.unpacking(Memory.of(memory), 1, Predefined.C_LONG_DOUBLE_COMPLEX);
        assertFails(Reason.CONVERSION, () -> Conversions.finish(bytewise, ByteBuffer.wrap(stream), 1));

        unpackInto(Memory.of(memory).withTruncation(), 2, Predefined.LONG_DOUBLE, stream);
        assertThat(memory).isEqualTo(hex("0000000000000080 ff3f000000000000".repeat(2)));
    }

    @Test
    void theLastBitOfX87Fits() {
        byte[] memory = blank(16);

        unpackInto(Memory.of(memory), 1, Predefined.LONG_DOUBLE, hex("3fff0000000000000002000000000000"));

        assertThat(memory).isEqualTo(hex("0100000000000080 ff3f000000000000"));
    }
}
