package org.dssflux.cli.registry;

import java.util.List;
import org.dssflux.transport.registry.model.Entry;
import picocli.CommandLine.Option;

/** Decides whose values a listing shows. */
final class Reveal {
    @Option(names = "--reveal", description = "Show all hidden values. Default: only those whose KEY is named.")
    boolean all;

    boolean shows(Entry entry, List<String> namedKeys) {
        return !entry.hidden() || all || namedKeys.contains(entry.key());
    }
}
