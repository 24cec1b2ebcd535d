package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.finish;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.Conversions.randomBytes;
import static org.dssflux.codec.datatype.Conversions.unpackInto;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is a printable {@link DatatypeException}, or a datatype that can be printed, drawn, dumped and converted. */
@Tag("fuzz")
class ExpressionFuzzTest {
    /** Dumps and conversions of more would only slow the search. */
    private static final int SMALL = 4096;

    static Stream<String> seeds() {
        return Stream.of(
                "struct([1,2],[0,8],[MPI_INT,resized(long_double,-4,40)])",
                "hvector(3,2,-24,indexed([1,0,2],[4,9,0],2int))",
                "contiguous(5,dup(hindexed_block(2,[0,64],vector(3,1,2,wchar))))",
                "subarray([8,8],[4,4],[2,2],c,double)",
                "darray(6,4,[5,7],[cyclic,block],[2,default],[2,3],fortran,int)",
                "indexed_block(2,[3,-3],hindexed([2,1],[16,0],c_long_double_complex))",
                "struct([2,1,3],[0,4,-9],[long_int,vector(2,2,0,short),resized(unsigned_long,0,-8)])",
                "hvector(2,1,4611686018427387904,resized(char,-4611686018427387904,1))",
                "hindexed([1],[-9223372036854775808],vector(1000000000,1,2,int))",
                "hindexed([1],[9223372036854775790],resized(double,8,0))",
                "MPI_Type_create_resized(\r\n  MPI_BYTE, 0, -9223372036854775808)");
    }

    @MethodSource("seeds")
    @FuzzTest
    void expression(String text) {
        if (text == null) {
            return;
        }
        Datatype type;
        try {
            type = Datatype.parse(text).commit();
        } catch (DatatypeException refusal) {
            assertThat(refusal.getMessage()).doesNotContain("\u001b", "\r", "\0");
            return;
        }
        Datatype again = Datatype.parse(type.toString());
        assertThat(again).hasToString(type.toString());
        assertThat(again.size()).isEqualTo(type.size());
        assertThat(again.extent()).isEqualTo(type.extent());
        assertThat(type.drawing()).hasSizeLessThan(SMALL * 2);
        if (type.shape.outline().used() <= SMALL) {
            assertThat(type.dump()).endsWith("\n");
        }
        if (type.size() <= SMALL && type.trueExtent() <= SMALL && type.trueLowerBound() != Long.MIN_VALUE) {
            convertsTheSameInPieces(type);
        }
    }

    private static void convertsTheSameInPieces(Datatype type) {
        int bytes = (int) type.trueExtent();
        long origin = -type.trueLowerBound();
        Memory source = Memory.of(randomBytes(1, bytes)).withOrigin(origin).withTruncation();
        byte[] packed = packed(source, 1, type);
        byte[] packedInPieces = blank(packed.length);
        finish(Convertor.packing(source, 1, type), ByteBuffer.wrap(packedInPieces), 7);
        assertThat(packedInPieces).isEqualTo(packed);

        byte[] unpacked = blank(bytes);
        byte[] unpackedInPieces = blank(bytes);
        unpackInto(Memory.of(unpacked).withOrigin(origin).withTruncation(), 1, type, packed);
        finish(
                Convertor.unpacking(
                        Memory.of(unpackedInPieces).withOrigin(origin).withTruncation(), 1, type),
                ByteBuffer.wrap(packed),
                7);
        assertThat(unpackedInPieces).isEqualTo(unpacked);
    }
}
