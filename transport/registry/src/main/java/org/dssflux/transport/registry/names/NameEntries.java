package org.dssflux.transport.registry.names;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ValueType;
import org.dssflux.transport.orte.PublishedName;
import org.dssflux.transport.orte.wire.NameRequest;
import org.dssflux.transport.registry.Registry;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;

/**
 * Names and waiters as registry entries. Each name has a container of its own, whose tokens say all that a lookup
 * or a cleanup selects by. The registry is in-process, so blocking on it never waits.
 */
final class NameEntries {
    private static final String OWNER = "owner=";

    /** The owner of a name that a registry client has written without a process name. */
    private static final ProcessName NOBODY = new ProcessName(ProcessName.INVALID, ProcessName.INVALID);

    private final Registry registry;

    NameEntries(Registry registry) {
        this.registry = registry;
    }

    void add(NameRequest.Publish request, long user, KeyValue name) {
        ProcessName owner = request.owner();
        List<String> tokens = new ArrayList<>(List.of(
                name(Objects.requireNonNull(name.key())),
                user(user),
                OWNER + owner,
                range(request.range()),
                persistence(request.persistence())));
        if (request.persistence() != NameRequest.INDEFINITE) {
            tokens.addAll(List.of(job(owner.jobid()), family(owner)));
        }
        Selector container = Selector.container(NameServer.NAMES, tokens.toArray(String[]::new));
        // A job record holds the job's environment.
        registry.put(name.type() == ValueType.BYTE_OBJECT ? container.with(AddressMode.HIDDEN) : container, name)
                .block();
    }

    private record Stored(List<String> tokens, Entry entry) {
        ProcessName owner() {
            try {
                return tokens.stream()
                        .filter(token -> token.startsWith(OWNER))
                        .findFirst()
                        .map(token -> ProcessName.parse(token.substring(OWNER.length())))
                        .orElse(NOBODY);
            } catch (IllegalArgumentException noProcessName) {
                return NOBODY;
            }
        }

        boolean isVisibleTo(long jobid) {
            return !tokens.contains(range(NameRequest.RANGE_JOB)) || owner().jobid() == jobid;
        }
    }

    /** Returns the newest value that this asker may see, and removes it if it lasts until it is read. */
    Optional<PublishedName> take(String key, long user, long jobid) {
        List<Container> containers = registry.get(names(name(key), user(user)).withKeys(key))
                .blockOptional()
                .orElseThrow()
                .containers();
        Optional<Stored> newest = containers.stream()
                .flatMap(container -> container.entries().stream().map(entry -> new Stored(container.tokens(), entry)))
                .filter(stored -> stored.isVisibleTo(jobid))
                .max(Comparator.comparingLong(stored -> stored.entry().revision()));
        newest.map(Stored::tokens)
                .filter(tokens -> tokens.contains(persistence(NameRequest.FIRST_READ)))
                .ifPresent(tokens -> delete(names(tokens.toArray(String[]::new))));
        return newest.map(
                stored -> new PublishedName(stored.owner(), stored.entry().keyValue()));
    }

    void remove(String key, long user, ProcessName owner, int range) {
        delete(names(name(key), user(user), OWNER + owner, range(range)));
    }

    void removeProcess(ProcessName process) {
        delete(names(OWNER + process, persistence(NameRequest.PROCESS)));
    }

    /** Removes a job's names, and the record that its mpirun published under the jobid. */
    void removeJob(long jobid, ProcessName mpirun) {
        delete(names(job(jobid)));
        delete(names(name(Long.toString(jobid)), OWNER + mpirun));
    }

    void removeFamily(ProcessName member) {
        delete(names(family(member)));
    }

    void addWaiter(ProcessName asker, int room, NameRequest.Lookup request) {
        String note =
                "job " + request.jobid() + " has waited since " + Instant.now().truncatedTo(ChronoUnit.SECONDS);
        KeyValue[] keys =
                request.keys().stream().map(key -> KeyValue.of(key, note)).toArray(KeyValue[]::new);
        registry.put(waiter(asker, room), keys).block();
    }

    void removeWaiter(ProcessName asker, int room) {
        delete(waiter(asker, room));
    }

    private void delete(Selector containers) {
        registry.delete(containers)
                // The segment is unknown until its first entry.
                .onErrorComplete(failure -> RegistryException.is(failure, Reason.BAD_PARAM))
                .block();
    }

    private static Selector names(String... tokens) {
        return Selector.of(NameServer.NAMES, tokens);
    }

    private static Selector waiter(ProcessName asker, int room) {
        return Selector.container(NameServer.WAITERS, "asker=" + asker, "room=" + room);
    }

    private static String name(String key) {
        return "name=" + key;
    }

    private static String user(long id) {
        return "user=" + id;
    }

    private static String range(int range) {
        return "range=" + range;
    }

    private static String persistence(int persistence) {
        return "persistence=" + persistence;
    }

    private static String job(long jobid) {
        return "job=" + jobid;
    }

    private static String family(ProcessName member) {
        return "family=" + member.family();
    }
}
