package org.dssflux.cli.lines;

import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import picocli.CommandLine.Option;

/** What stands between the payloads of a file. */
final class FramingOption {
    @Option(
            names = "--framing",
            paramLabel = "oob|length|none",
            description = "What precedes each payload: Open MPI's header (the default), a 4-byte length, or nothing.")
    Framing framing = Framing.OOB;

    FrameOptions options() {
        return FrameOptions.defaults().withFraming(framing);
    }
}
