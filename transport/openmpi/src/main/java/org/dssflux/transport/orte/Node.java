package org.dssflux.transport.orte;

import java.util.List;

/**
 * A host as mpirun knows it (NODE).
 *
 * @param name the host's name
 * @param processCount the ranks placed on it
 * @param oversubscribed not 0 if it has more ranks than slots
 * @param state 3 for up, 2 for down, and 1 for unknown, which is what healthy remote hosts report
 * @param attributes further settings
 */
public record Node(String name, long processCount, int oversubscribed, byte state, List<Attribute> attributes) {
    /** Copies the list. */
    public Node {
        attributes = List.copyOf(attributes);
    }
}
