package org.dssflux.cli.lines;

import static org.dssflux.codec.buffer.DssTypes.BYTE_ARRAY;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;

import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.Bytes;

/**
 * A host's hardware, as an orted reports it.
 *
 * @param xml hwloc's description
 * @param discovery hwloc's flags for what it could find out
 * @param cpubind its flags for binding to CPUs
 * @param membind its flags for binding to memory
 */
public record Topology(String xml, Bytes discovery, Bytes cpubind, Bytes membind) {
    private static final DssCodec<Bytes> FLAGS = BYTE_ARRAY.map(Bytes::copyOf, Bytes::toArray);

    static final DssType<Topology> TYPE = MessageCodec.of(
                    Topology::new,
                    item(STRING, Topology::xml),
                    item(FLAGS, Topology::discovery),
                    item(FLAGS, Topology::cpubind),
                    item(FLAGS, Topology::membind))
            .asType(25, "hwloc_topo");
}
