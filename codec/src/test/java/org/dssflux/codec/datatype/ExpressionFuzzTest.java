package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is a datatype that survives being printed, or a printable {@link DatatypeException}. */
@Tag("fuzz")
class ExpressionFuzzTest {
    static Stream<String> seeds() {
        return Stream.of(
                "struct([1,2],[0,8],[MPI_INT,resized(long_double,-4,40)])",
                "hvector(3,2,-24,indexed([1,0,2],[4,9,0],2int))",
                "contiguous(5,dup(hindexed_block(2,[0,64],vector(3,1,2,wchar))))",
                "subarray([8,8],[4,4],[2,2],c,double)",
                "darray(6,4,[5,7],[cyclic,block],[2,default],[2,3],fortran,int)");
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
    }
}
