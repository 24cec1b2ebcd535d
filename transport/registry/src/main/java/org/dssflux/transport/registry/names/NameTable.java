package org.dssflux.transport.registry.names;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.orte.PublishedName;
import org.dssflux.transport.orte.wire.NameReply;
import org.dssflux.transport.orte.wire.NameRequest;
import org.dssflux.transport.registry.model.RegistryException;
import org.jspecify.annotations.Nullable;
import reactor.util.Loggers;

/** The name service's rules, with no network in them: requests in, replies out, one at a time. */
final class NameTable {
    /** Open MPI has 4,096 rooms for pending requests, and grows them only for very large jobs. */
    static final int MAX_WAITERS_PER_CLIENT = 65_536;

    /** The key of a job record. */
    private static final Pattern JOBID = Pattern.compile("[0-9]{1,10}");

    /** One connection. */
    static final class Client {
        final ProcessName name;
        private final Map<Integer, Waiter> waiters = new HashMap<>();
        private boolean gone;
        private boolean outlivesItsMpirun;

        /** The user that its latest publish or lookup has stated. */
        private long user = ProcessName.INVALID;

        /** False for an mpirun that was launched under an earlier run of the server. */
        private boolean publishedJobRecord;

        Client(ProcessName name) {
            this.name = name;
        }

        private boolean isMpirun() {
            return name.localJob() == 0 && name.vpid() == 0;
        }
    }

    /** A reply to send, in the mode of its request. */
    record Answer(Client to, Mode mode, NameReply reply) {}

    /** It keeps none of the lookup's options, which no quota counts. */
    private record Waiter(Client client, int room, Mode mode, long jobid, long user, List<String> keys) {
        /** Leaves out the keys, which would be hashed once for each key. */
        @Override
        public int hashCode() {
            return 31 * client.hashCode() + room;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Waiter waiter && client.equals(waiter.client) && room == waiter.room;
        }
    }

    private final NameEntries entries;
    private final Consumer<String> log;
    private final Set<Client> clients = new HashSet<>();
    private final Map<String, Set<Waiter>> waitersByKey = new HashMap<>();

    NameTable(NameEntries entries, Consumer<String> log) {
        this.entries = entries;
        this.log = log;
    }

    /** Carries out a request. Whatever has a room number is answered, now or later, or its rank would hang. */
    synchronized List<Answer> handle(Client client, Bytes payload) {
        List<Answer> answers = new ArrayList<>();
        if (client.gone) {
            return answers;
        }
        clients.add(client);
        DssReader in = new DssReader(payload.toArray(), Mode.of(payload));
        int room;
        try {
            room = in.read(DssTypes.INT);
        } catch (DssFormatException noRoom) {
            log(client, "ignored a request with no room number: " + noRoom.getMessage());
            return answers;
        }
        // A room in use again means that its earlier request has timed out, and an answer would go astray.
        forget(client, room);
        try {
            dispatch(client, room, in.mode(), NameRequest.read(in), answers);
        } catch (DssFormatException | IllegalArgumentException | RegistryException failure) {
            log(client, "refused a request: " + failure.getMessage());
            int status = failure instanceof RegistryException ? NameReply.OUT_OF_RESOURCE : NameReply.BAD_PARAM;
            answers.add(new Answer(client, in.mode(), NameReply.of(room, status)));
        }
        return answers;
    }

    /** Returns the mpirun whose job's record this request looks up, if that went to an earlier run of the server. */
    synchronized Optional<Client> ownerOfLostRecord(Bytes payload) {
        try {
            DssReader in = new DssReader(payload.toArray(), Mode.of(payload));
            in.read(DssTypes.INT);
            if (!(NameRequest.read(in) instanceof NameRequest.Lookup lookup)) {
                return Optional.empty();
            }
            return lookup.keys().stream()
                    .filter(JOBID.asMatchPredicate())
                    .flatMap(key -> clients.stream()
                            .filter(client -> client.isMpirun() && !client.publishedJobRecord)
                            .filter(client -> client.user == NameRequest.userOf(lookup.values()))
                            .filter(client -> client.name.family() == Long.parseLong(key) >>> 16))
                    .findFirst();
        } catch (DssFormatException | IllegalArgumentException malformed) {
            // handle refuses it.
            return Optional.empty();
        }
    }

    /** Adds job records as their mpirun would have. */
    synchronized void restore(Client mpirun, List<KeyValue> records) {
        if (mpirun.gone) {
            return;
        }
        var request = new NameRequest.Publish(mpirun.name, NameRequest.RANGE_SESSION, NameRequest.JOB, records);
        for (KeyValue record : records) {
            entries.add(request, mpirun.user, record);
            log(mpirun, "restored the record of job " + record.key());
        }
    }

    /** A job that fails or is killed sends no purge: its mpirun just goes. */
    synchronized void closed(Client client) {
        client.gone = true;
        clients.remove(client);
        List.copyOf(client.waiters.keySet()).forEach(room -> forget(client, room));
        if (client.isMpirun()) {
            clients.stream()
                    .filter(other -> other.name.jobid() == client.name.jobid())
                    .forEach(orted -> orted.outlivesItsMpirun = true);
        }
        if (client.isMpirun() || client.outlivesItsMpirun) {
            entries.removeFamily(client.name);
            log(client, "has gone, and its jobs' names with it");
        }
    }

    private void dispatch(Client client, int room, Mode mode, NameRequest request, List<Answer> answers) {
        if (request instanceof NameRequest.Lookup lookup) {
            long user = NameRequest.userOf(lookup.values());
            lookup(new Waiter(client, room, mode, lookup.jobid(), user, lookup.keys()), lookup, answers);
        } else if (request instanceof NameRequest.Purge purge) {
            purge(client, purge.ended());
        } else {
            if (request instanceof NameRequest.Publish publish) {
                publish(client, publish, answers);
            } else {
                unpublish(client, (NameRequest.Unpublish) request);
            }
            answers.add(new Answer(client, mode, NameReply.of(room, NameReply.SUCCESS)));
        }
    }

    private void publish(Client client, NameRequest.Publish request, List<Answer> answers) {
        long user = NameRequest.userOf(request.values());
        client.user = user;
        client.publishedJobRecord |= request.owner().equals(client.name);
        for (KeyValue name : request.values()) {
            String key = name.key();
            if (key == null) {
                throw new IllegalArgumentException("a name to publish has no key");
            }
            if (!key.startsWith(NameRequest.OPTION_PREFIX)) {
                entries.add(request, user, name);
                log(client, "publish " + new PublishedName(request.owner(), name));
                for (Waiter waiter : List.copyOf(waitersByKey.getOrDefault(key, Set.of()))) {
                    if (answer(waiter, answers)) {
                        forget(waiter.client(), waiter.room());
                    }
                }
            }
        }
    }

    private void lookup(Waiter asker, NameRequest.Lookup request, List<Answer> answers) {
        Client client = asker.client();
        requireKeys(request.keys());
        client.user = asker.user();
        if (answer(asker, answers)) {
            return;
        }
        int status = request.waits() ? NameReply.OUT_OF_RESOURCE : NameReply.NOT_FOUND;
        if (request.waits() && client.waiters.size() < MAX_WAITERS_PER_CLIENT) {
            entries.addWaiter(client.name, asker.room(), request);
            client.waiters.put(asker.room(), asker);
            request.keys()
                    .forEach(key -> waitersByKey
                            .computeIfAbsent(key, unused -> new LinkedHashSet<>())
                            .add(asker));
            log(client, "lookup " + request.keys() + ": waiting");
        } else {
            log(client, "lookup " + request.keys() + (request.waits() ? ": too many waiters" : ": not found"));
            answers.add(new Answer(client, asker.mode(), NameReply.of(asker.room(), status)));
        }
    }

    private boolean answer(Waiter asker, List<Answer> answers) {
        List<PublishedName> found = asker.keys().stream()
                .distinct()
                .flatMap(key -> entries.take(key, asker.user(), asker.jobid()).stream())
                .toList();
        if (!found.isEmpty()) {
            String shown = found.stream().map(PublishedName::toString).collect(Collectors.joining(", "));
            log(asker.client(), "lookup " + asker.keys() + ": " + shown);
            answers.add(new Answer(
                    asker.client(),
                    asker.mode(),
                    new NameReply(
                            asker.room(),
                            NameReply.SUCCESS,
                            found.stream()
                                    .map(name -> new NameReply.Found(name.owner(), name.entry()))
                                    .toList())));
        }
        return !found.isEmpty();
    }

    private void unpublish(Client client, NameRequest.Unpublish request) {
        requireKeys(request.keys());
        long user = NameRequest.userOf(request.values());
        request.keys().forEach(key -> entries.remove(key, user, request.owner(), request.range()));
        log(client, "unpublish " + request.keys() + " of " + request.owner());
    }

    private void purge(Client client, ProcessName ended) {
        boolean wholeJob = ended.vpid() == ProcessName.WILDCARD;
        // An orted purges the whole job as soon as its own ranks are done.
        if (ended.family() != client.name.family() || (wholeJob && !client.isMpirun())) {
            log(client, "purge of job " + ended.jobid() + ": left to its mpirun");
        } else if (wholeJob) {
            entries.removeJob(ended.jobid(), client.name);
            log(client, "purge of job " + ended.jobid());
        } else {
            entries.removeProcess(ended);
            log(client, "purge of process " + ended);
        }
    }

    private void forget(Client client, int room) {
        Waiter waiter = client.waiters.remove(room);
        if (waiter == null) {
            return;
        }
        for (String key : waiter.keys()) {
            waitersByKey.computeIfPresent(key, (unused, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
        }
        entries.removeWaiter(client.name, room);
    }

    private static void requireKeys(List<String> keys) {
        if (keys.isEmpty()) {
            throw new IllegalArgumentException("it names no key");
        }
    }

    private void log(Client client, String event) {
        try {
            log.accept(client.name + " " + Text.printable(event));
        } catch (Throwable thrown) {
            // The request has taken effect, and its rank hangs unless it is answered.
            Loggers.getLogger(NameServer.class).warn("The name service's log has failed", thrown);
        }
    }
}
