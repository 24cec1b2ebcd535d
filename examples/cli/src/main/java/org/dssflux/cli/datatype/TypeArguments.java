package org.dssflux.cli.datatype;

import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.codec.datatype.Datatype;
import org.dssflux.codec.datatype.ExpressionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that all subcommands share, so that one command line serves for each. */
final class TypeArguments {
    private static final int EXCERPT_REACH = 38;

    @Parameters(
            index = "0",
            paramLabel = "EXPR",
            description = {
                "An MPI type name such as int or MPI_DOUBLE, or one of:",
                "  contiguous(count,T)   dup(T)   resized(T,lb,extent)",
                "  [h]vector(count,blocklength,stride,T)",
                "  [h]indexed([blocklengths],[displacements],T)",
                "  [h]indexed_block(blocklength,[displacements],T)",
                "  struct([blocklengths],[displacements],[T,...])",
                "  subarray([sizes],[subsizes],[starts],c|fortran,T)",
                "  darray(procs,rank,[sizes],[distribs],[dargs],[psizes],c|fortran,T)"
            })
    String expression = "";

    @Option(
            names = "--count",
            paramLabel = "N",
            converter = Whole.NotNegative.class,
            description = "The number of items. Default: all in the input of pack and unpack, and otherwise 1.")
    @Nullable
    Long count;

    @Option(
            names = "--origin",
            paramLabel = "N",
            description = "Where displacement 0 lies in the memory that is packed or unpacked. Default: 0.")
    long origin;

    /** Returns the committed type. */
    Datatype type(Terminal terminal) {
        try {
            return Datatype.parse(expression).commit();
        } catch (ExpressionException e) {
            if (terminal.errIsScreen()) {
                underline(e.offset(), terminal);
            }
            throw Failure.usage("in EXPR at " + e.getMessage());
        }
    }

    Placement placement(Terminal terminal) {
        return count == null ? Placement.open(type(terminal), origin) : Placement.of(type(terminal), count, origin);
    }

    long countOrOne() {
        return count == null ? 1 : count;
    }

    private void underline(int index, Terminal terminal) {
        int start = Math.max(index - EXCERPT_REACH, 0);
        String excerpt = expression.substring(start, Math.min(index + EXCERPT_REACH, expression.length()));
        // One column for each character, or the caret would miss.
        terminal.note("  " + excerpt.replaceAll("\\P{Print}", " "));
        terminal.note("  " + " ".repeat(index - start) + "^");
    }
}
