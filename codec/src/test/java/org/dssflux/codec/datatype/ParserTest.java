package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MPI_INT                                                   | int
            Mpi_2Int                                                  | 2int
            VECTOR( 3 , 2 , -4 , MPI_LONG_DOUBLE )                    | vector(3,2,-4,long_double)
            MPI_Type_contiguous(007, MPI_COUNT)                       | contiguous(7,count)
            MPI_Type_create_subarray([4],[2],[1],MPI_ORDER_FORTRAN,real) | subarray([4],[2],[1],fortran,real)
            darray(1,0,[4],[MPI_DISTRIBUTE_CYCLIC],[MPI_DISTRIBUTE_DFLT_DARG],[1],C,int) | darray(1,0,[4],[cyclic],[default],[1],c,int)
            struct([ ],[ ],[ ])                                       | struct([],[],[])
            resized(byte,-9223372036854775808,1)                      | resized(byte,-9223372036854775808,1)
            """)
    void acceptsAnyCaseAndMpisSpelling(String typed, String canonical) {
        assertThat(Datatype.parse(typed)).hasToString(canonical);
    }

    @Test
    void acceptsAnExpressionAsAnEditorSavesIt() {
        assertThat(Datatype.parse("\uFEFFdup(\r\n\t\u00A0int\r\n)  \r\n")).hasToString("dup(int)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                              |  1 | expected a type but found the end
            vector(3,2,4,innt)              | 14 | unknown type "innt"; did you mean int?
            MPI_Vectr(3,2,4,int)            |  1 | did you mean vector?
            quaternion                      |  1 | use an MPI name
            vector(3,2,int)                 | 12 | expected a decimal integer but found "int"; write vector(count,blocklength,stride,type)
            vector(3,2,4,int                | 17 | expected ")" but found the end
            vector                          |  7 | expected "("
            int(3)                          |  4 | expected the end but found "("
            struct(2,[1,1],[0,4],[int,int]) |  8 | expected "[" but found "2"; write struct([blocklengths]
            indexed([1 2],[0,1],int)        | 12 | expected "," or "]"
            indexed([1,],[0],int)           | 12 | expected a decimal integer but found "]"
            contiguous(1e6,int)             | 12 | found "1e6"
            contiguous(2,3)                 | 14 | expected a type
            contiguous(9223372036854775808,int) | 12 | does not fit in 64 bits
            subarray([4],[2],[1],row,int)   | 22 | expected c or fortran
            dup(dup(contiguous(-1,int)))    |  9 | in contiguous, a count must not be negative
            """)
    void anErrorPointsAtItsColumn(String typed, int column, String reason) {
        assertThatExceptionOfType(ExpressionException.class)
                .isThrownBy(() -> Datatype.parse(typed))
                .withMessageStartingWith("column " + column + ": ")
                .withMessageContaining(reason)
                .matches(failure -> failure.offset() == column - 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", "  \r\n"})
    void anExpressionOfSeveralLinesGivesTheSameTypeOrTheSamePlace(String lineEnd) {
        String lines = "\nVector(3, 2, 4,\n\n  %s)".replace("\n", lineEnd);
        for (String text : List.of(lines, lines + lineEnd, "\uFEFF" + lines)) {
            assertThat(Datatype.parse(text.formatted("Mpi_Int"))).hasToString("vector(3,2,4,int)");
            assertThatExceptionOfType(ExpressionException.class)
                    .isThrownBy(() -> Datatype.parse(text.formatted("innt")))
                    .withMessageStartingWith("line 4, column 3: ")
                    .matches(failure -> failure.offset() == text.indexOf('%'));
        }
    }

    @Test
    void aByteOrderMarkTakesNoColumn() {
        assertThatThrownBy(() -> Datatype.parse("\uFEFFdup(innt)")).hasMessageStartingWith("column 5: ");
    }

    @Test
    void anErrorQuotesLittleAndNoControlCharacter() {
        assertThatThrownBy(() -> Datatype.parse("dup(\033[2J)")).hasMessageContaining("found \"\\x1b\"");
        assertThatThrownBy(() -> Datatype.parse("x".repeat(100_000))).message().hasSizeLessThan(200);
    }
}
