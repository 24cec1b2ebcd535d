package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DrawingTest {
    private static List<String> rows(String expression) {
        return Datatype.parse(expression)
                .drawing()
                .lines()
                .skip(5)
                .takeWhile(line -> !line.isEmpty())
                .toList();
    }

    @Test
    void showsDataGapsAndBounds() {
        assertThat(Datatype.parse("struct([1,2,1,1],[0,8,24,32],[int,double,long,char])")
                        .drawing())
                .isEqualTo("""
                size 29, external32 size 25, values 5, alignment 8
                lb 0, ub 40, extent 40
                true lb 0, true ub 33, true extent 33

                    +0      +4      +8      +12     +16     +20     +24     +28
                 0 [I i i i . . . . D d d d d d d d D d d d d d d d L l l l l l l l
                32  C . . . . . . .]

                I i  int (4 bytes)
                D d  double (8 bytes)
                L l  long (8 bytes, packed as 4)
                C    char (1 byte)
                .    gap
                [ ]  lb and ub
                """);
    }

    @Test
    void boundsMayLieAnywhere() {
        assertThat(rows("resized(short,-2,6)")).containsExactly("-32" + " ".repeat(61) + "[. .", "  0  S s . .]");
        assertThat(rows("resized(double,2,4)")).containsExactly("0  D d[d d d d]d d");
        assertThat(rows("resized(short,3,-3)")).containsExactly("0 ]S s .[");
        assertThat(rows("contiguous(0,int)")).containsExactly("0 |");
        assertThat(rows("resized(char,-9223372036854775808,1)"))
                .hasSize(3)
                .contains(" ".repeat(22) + "(9223372036854775776 bytes of gap)");
    }

    @Test
    void overlapIsMarkedAndLettersAreDistinct() {
        assertThat(rows("struct([1,1],[0,2],[int,integer])")).containsExactly("0 [I i # # n n . .]");
        assertThat(rows("vector(1000000000000,1,0,short)")).containsExactly("0 [# #]");
    }

    @Test
    void longGapsAndTheMiddleOfALargeTypeAreSummedUp() {
        assertThat(rows("vector(2,1,1024,char)")).hasSize(3).endsWith("      (992 bytes of gap)", "1024  C]");
        assertThat(rows("vector(1000000000,1,2,int)"))
                .hasSize(18)
                .endsWith(
                        "            (7999999456 bytes not drawn)",
                        "7999999968  I i i i . . . . I i i i . . . . I i i i . . . . I i i i]");
    }

    @Test
    void aHopelessTangleEndsWithANote() {
        String tangle = "hindexed_block(1,[0,1],".repeat(50) + "char" + ")".repeat(50);

        assertThat(rows(tangle)).containsExactly("    (the rest is too intricate to draw)");
    }
}
