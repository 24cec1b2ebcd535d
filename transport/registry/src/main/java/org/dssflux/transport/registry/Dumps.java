package org.dssflux.transport.registry;

import java.util.List;
import org.dssflux.transport.registry.engine.ResultText;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.jspecify.annotations.Nullable;

/**
 * The dumps that need no registry: of what reads and notifications return. Each is a heading and a text, with
 * names and values as they are. Null gives what Open MPI prints for a null pointer.
 */
public final class Dumps {
    private Dumps() {}

    /** Dumps an entry. */
    public static List<String> ofEntry(@Nullable Entry entry) {
        return List.of("\nDUMP OF GPR KEYVAL STRUCTURE", entry == null ? "\tNULL pointer" : ResultText.of("", entry));
    }

    /** Dumps a container. */
    public static List<String> ofContainer(@Nullable Container container) {
        return List.of(
                "\nDUMP OF GPR VALUE STRUCTURE", container == null ? "\tNULL pointer" : ResultText.of("", container));
    }

    /** Dumps one block of a notification. */
    public static List<String> ofBlock(Notification.@Nullable Block block) {
        return List.of(
                "\nDUMP OF NOTIFY DATA STRUCTURE", block == null ? "\tNULL data pointer" : ResultText.of("\t", block));
    }

    /** Dumps a notification. */
    public static List<String> ofNotification(@Nullable Notification message) {
        return List.of(
                "\nDUMP OF NOTIFY MESSAGE STRUCTURE",
                message == null ? "\tNULL msg pointer" : ResultText.of("\t", message));
    }
}
