package org.dssflux.transport.orte;

import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Text;

/**
 * An entry of the name service.
 *
 * @param owner who published it, by its own word
 * @param entry the name and its value: from {@code MPI_Publish_name}, the port name as a string
 */
public record PublishedName(ProcessName owner, KeyValue entry) {
    /** Returns the value as text. Of bytes it gives only the size, since mpirun publishes a job's environment so. */
    public String text() {
        return entry.value() instanceof Bytes bytes ? "(" + bytes.size() + " bytes)" : String.valueOf(entry.value());
    }

    @Override
    public String toString() {
        return Text.printable(entry.key() + "=" + text()) + " from " + owner;
    }
}
