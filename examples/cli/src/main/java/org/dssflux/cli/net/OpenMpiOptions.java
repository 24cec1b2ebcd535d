package org.dssflux.cli.net;

import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.orte.OrteException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What a client must know of an Open MPI peer, because a wrong guess would print in its job's output. */
public final class OpenMpiOptions {
    @Option(
            names = "--ompi-version",
            paramLabel = "VERSION",
            converter = Version.class,
            description = "The handshake string: 4.0.0 for all of Open MPI 4 (the default), or a 3.x release's number.")
    String version = "4.0.0";

    @Option(
            names = "--mode",
            paramLabel = "plain|described",
            description = "How to pack. Default: plain. A debug build's daemons need described.")
    Mode mode = Mode.PLAIN;

    /** Returns the handshake string. */
    public String version() {
        return version;
    }

    /** Returns the mode in which to pack and unpack. */
    public Mode mode() {
        return mode;
    }

    /** Puts a failure into words, with the option that may cure it. */
    public String describe(Throwable failure) {
        String message = Failure.describe(failure);
        if (failure instanceof OrteException known && known.reason() == OrteException.Reason.SILENT) {
            return message + "; try --mode " + (mode == Mode.PLAIN ? "described" : "plain");
        }
        if (failure instanceof PeerException known && known.reason() == PeerException.Reason.WRONG_VERSION) {
            return message + "; set it with --ompi-version";
        }
        return message;
    }

    static final class Version implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!text.strip().matches("\\p{Graph}{1,255}")) {
                throw new TypeConversionException("'" + text + "' is not a version such as 3.1.4");
            }
            return text.strip();
        }
    }
}
