package org.dssflux.cli.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;
import org.dssflux.codec.value.ProcessName;

/**
 * The process name of a server on a fixed address. Jobs and agents hold the name as part of the URI, so it must be the
 * same on each start, and in each version of the command.
 */
final class AddressName {
    private static final int FIRST_FAMILY = 2;
    private static final int FAMILIES = 0xFFFE - FIRST_FAMILY;

    private AddressName() {}

    /**
     * Returns a name with local job 0 and vpid 0, which mpirun expects of whatever stands in for ompi-server. The port
     * is added rather than hashed, so that the servers of one host do not collide.
     */
    static ProcessName of(String host, int port) {
        CRC32 hash = new CRC32();
        hash.update(host.getBytes(UTF_8));
        return new ProcessName((FIRST_FAMILY + (hash.getValue() + port) % FAMILIES) << 16, 0);
    }
}
