package org.dssflux.transport.registry.engine;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.dssflux.codec.value.ProcessName;
import org.jspecify.annotations.Nullable;

/** A caller, with all that ends when it does. */
public final class RegistrySession {
    /** Null for code inside the server. */
    final @Nullable ProcessName name;

    /** By the revision of their put. */
    final Map<Long, StoredEntry> ephemerals = new LinkedHashMap<>();

    final Set<Recipient> recipients = new LinkedHashSet<>();
    final Set<Member> memberships = new LinkedHashSet<>();
    boolean closed;

    RegistrySession(@Nullable ProcessName name) {
        this.name = name;
    }

    /** Returns the caller as dumps show it. */
    String who() {
        return name == null ? "LOCAL" : ValueText.of(name);
    }
}
