package org.dssflux.cli.datatype;

import java.io.IOException;
import java.nio.file.Path;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.datatype.Datatype;
import org.dssflux.codec.datatype.Datatypes;
import org.dssflux.codec.datatype.External32;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands on MPI datatypes. */
@Command(
        name = "datatype",
        description = "Describe an MPI datatype, or convert memory to and from external32.",
        footer = "  dss datatype show 'struct([1,3,1],[0,8,32],[int,double,char])'",
        subcommands = {
            DatatypeCommand.Show.class,
            DatatypeCommand.Dump.class,
            DatatypeCommand.Size.class,
            DatatypeCommand.Pack.class,
            DatatypeCommand.Unpack.class
        })
public final class DatatypeCommand {
    DatatypeCommand() {}

    @Command(
            name = "show",
            description = "Draw the layout: data, gaps and bounds. A capital letter starts a value.",
            footer = "  dss datatype show 'vector(3,2,4,int)'")
    static final class Show implements Subcommand {
        @Mixin
        final TypeArguments arguments = new TypeArguments();

        @Override
        public void run(Terminal terminal) {
            Datatype type = arguments.type(terminal);
            Datatype items = arguments.countOrOne() == 1 ? type : Datatypes.contiguous(arguments.countOrOne(), type);
            terminal.println(items.drawing().stripTrailing());
        }
    }

    @Command(
            name = "dump",
            description = "Print the description of one item, as Open MPI's opal_datatype_dump does.",
            footer = "  dss datatype dump 'vector(3,2,4,MPI_INT)'")
    static final class Dump implements Subcommand {
        @Mixin
        final TypeArguments arguments = new TypeArguments();

        @Override
        public void run(Terminal terminal) {
            terminal.println(arguments.type(terminal).dump().stripTrailing());
        }
    }

    @Command(
            name = "size",
            description = "Print the number of bytes that the items pack into.",
            footer = "  dss datatype size double_int --count 1000")
    static final class Size implements Subcommand {
        @Mixin
        final TypeArguments arguments = new TypeArguments();

        @Override
        public void run(Terminal terminal) {
            Datatype type = arguments.type(terminal);
            terminal.println(Long.toString(External32.size(External32.DATAREP, arguments.countOrOne(), type)));
        }
    }

    @Command(
            name = "pack",
            description = "Convert native memory (x86-64) to external32.",
            footer = "  dss datatype pack 'subarray([8,8],[4,4],[2,2],c,double)' grid.bin > box.e32")
    static final class Pack implements Subcommand {
        @Mixin
        final TypeArguments arguments = new TypeArguments();

        @Option(
                names = "--truncate",
                description = "Drop the high bytes of a long or wchar that does not fit, as MPI does.")
        boolean truncate;

        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The memory. Default: stdin.")
        @Nullable
        Path file;

        @Override
        public void run(Terminal terminal) throws IOException {
            new FileConversion(arguments.placement(terminal), truncate, file, terminal).pack();
        }
    }

    @Command(
            name = "unpack",
            description = "Convert external32 to native memory, from offset 0 to the last item's end. Gaps are zero.",
            footer = "  dss datatype unpack double box.e32 | od -t f8")
    static final class Unpack implements Subcommand {
        @Mixin
        final TypeArguments arguments = new TypeArguments();

        @Option(names = "--truncate", description = "Round a long_double that has more digits than x87 holds.")
        boolean truncate;

        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The packed bytes. Default: stdin.")
        @Nullable
        Path file;

        @Override
        public void run(Terminal terminal) throws IOException {
            new FileConversion(arguments.placement(terminal), truncate, file, terminal).unpack();
        }
    }
}
