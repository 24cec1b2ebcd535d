package org.dssflux.cli.lines;

import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.VALUE;

import java.util.List;
import java.util.Map;

/** What Open MPI sends on its own tags. */
final class BuiltInTags {
    private static final int NAME_REPLY = 28;

    private BuiltInTags() {}

    static Map<Integer, Layout> layouts() {
        return Map.of(NAME_REPLY, Layout.of(INT, INT).then(Layout.repeating(List.of(NAME, VALUE))));
    }
}
