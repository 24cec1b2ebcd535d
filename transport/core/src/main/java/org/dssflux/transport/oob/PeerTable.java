package org.dssflux.transport.oob;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.PeerIdentity;
import org.dssflux.transport.link.Certificates;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.Strand;
import org.dssflux.transport.session.Session;
import org.dssflux.transport.session.Signal;
import org.dssflux.transport.session.StreamSession;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;

/** A server's peers: one session for each name, whoever dialled. All decisions are made on one strand. */
final class PeerTable {
    private static final int TOKEN_BYTES = 16;
    private static final Duration LONGEST_LIVENESS_CHECK = Duration.ofSeconds(3);

    /** A caller whose handshake is done. {@code hello} is null for a plain one; {@code accept} makes its session. */
    record Applicant(PeerIdentity identity, Signal.@Nullable Hello hello, Link link, Supplier<Session> accept) {}

    final Strand strand = new Strand();
    private final Endpoint endpoint;
    private final PeerEvents events;
    private final Map<ProcessName, Contact> contacts = new ConcurrentHashMap<>();
    private final Map<ProcessName, Peer> byName = new ConcurrentHashMap<>();
    private final Set<Peer> all = new LinkedHashSet<>();
    private final Map<Bytes, Peer> byToken = new HashMap<>();
    private final Map<ProcessName, Dial> dials = new HashMap<>();

    /** How many look-ups of each name wait for the strand. Later ones must not overtake them. */
    private final Map<ProcessName, Integer> queuedLookUps = new ConcurrentHashMap<>();

    private final Sinks.Empty<Void> emptied = Sinks.empty();
    private boolean closing;

    PeerTable(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.events = new PeerEvents(strand, all);
    }

    Flux<PeerEvent> events() {
        return events.flux();
    }

    List<Peer> connected() {
        return List.copyOf(byName.values());
    }

    Set<ProcessName> names() {
        Set<ProcessName> names = new TreeSet<>(contacts.keySet());
        names.addAll(byName.keySet());
        names.remove(endpoint.name);
        return names;
    }

    void learn(ProcessName name, Contact contact) {
        contacts.put(name, contact);
    }

    void forget(ProcessName name) {
        contacts.remove(name);
    }

    Mono<Peer> peer(ProcessName name) {
        return Mono.create(sink -> {
            Peer known = queuedLookUps.containsKey(name) ? null : live(name);
            if (known != null) {
                sink.success(known);
                return;
            }
            queuedLookUps.merge(name, 1, Integer::sum);
            strand.execute(() -> {
                try {
                    findOrDial(name, sink);
                } finally {
                    queuedLookUps.computeIfPresent(name, (key, count) -> count == 1 ? null : count - 1);
                }
            });
        });
    }

    private @Nullable Peer live(ProcessName name) {
        Peer peer = byName.get(name);
        return peer == null || peer.session.isEnded() ? null : peer;
    }

    private void findOrDial(ProcessName name, MonoSink<Peer> sink) {
        Peer known = live(name);
        Contact contact = contacts.get(name);
        if (known != null) {
            sink.success(known);
        } else if (closing) {
            sink.error(shuttingDown());
        } else if (name.equals(endpoint.name)) {
            sink.error(new PeerException(Reason.UNKNOWN_PEER, name + " is this process itself"));
        } else if (contact == null) {
            sink.error(new PeerException(
                    Reason.UNKNOWN_PEER, name + " is not connected, and no address has been learned for it"));
        } else {
            dials.computeIfAbsent(name, key -> dial(name, contact)).await(sink);
        }
    }

    private Dial dial(ProcessName name, Contact contact) {
        // A session that has lost its connection looks where the process was last said to be.
        Mono<ContactUri> latest =
                Mono.defer(() -> contacts.getOrDefault(name, contact).uri());
        Dial dial = new Dial(strand, name, new Dialer(endpoint, latest));
        dial.start(this::onDialled, error -> {
            if (dials.remove(name, dial)) {
                dial.fail(error);
            }
        });
        return dial;
    }

    private void onDialled(Peer peer) {
        if (closing || live(peer.name()) != null) {
            peer.dispose();
        } else {
            add(peer, null);
        }
    }

    /** Completes once a session has the applicant's link, or fails with the reason to refuse it. */
    Mono<Void> admit(Applicant applicant) {
        return Mono.create(sink -> strand.execute(() -> {
            Mono.defer(() -> decide(applicant)).subscribe(null, sink::error, sink::success);
        }));
    }

    private Mono<Void> decide(Applicant applicant) {
        Signal.Hello hello = applicant.hello();
        ProcessName name = applicant.identity().name();
        if (hello != null) {
            Peer owner = byToken.get(hello.token());
            if (owner != null && !owner.session.isEnded()) {
                resume(owner, applicant, hello);
                return Mono.empty();
            } else if (hello.resuming()) {
                throw new PeerException(
                        Reason.RESTARTED, "the session is unknown; the process has restarted, or had given up waiting");
            } else if (hello.token().size() != TOKEN_BYTES) {
                throw new PeerException(Reason.PROTOCOL, "a token takes " + TOKEN_BYTES + " bytes");
            }
        }
        if (closing) {
            throw shuttingDown();
        }
        if (name.equals(endpoint.name)) {
            throw new PeerException(Reason.NAME_IN_USE, name + " is the name of the process that was dialled");
        }
        Peer rival = live(name);
        if (rival != null) {
            return contest(rival, applicant);
        }
        if (all.size() >= limit()
                && all.stream().filter(peer -> !peer.session.isEnded()).count() >= limit()) {
            throw new PeerException(Reason.BUSY, "it has its limit of " + limit() + " sessions");
        }
        // Our dial has the better right only if it has got through: the caller may well be behind NAT.
        Dial dial = dials.get(name);
        if (dial != null && !outranksUs(name) && (hello == null || !dial.giveWay())) {
            throw crossed();
        }
        add(endpoint.start(applicant.accept().get(), applicant.identity()), hello == null ? null : hello.token());
        return Mono.empty();
    }

    private int limit() {
        return endpoint.settings.limits.maxSessions();
    }

    private static void resume(Peer owner, Applicant applicant, Signal.Hello hello) {
        PeerIdentity identity = applicant.identity();
        if (!identity.name().equals(owner.name())
                || !Certificates.sameOwner(
                        identity.certificate(), owner.identity().certificate())) {
            throw new PeerException(Reason.REFUSED, "the session belongs to another name or certificate");
        }
        ((StreamSession) owner.session).resume(applicant.link(), hello);
    }

    /** Settles a second session under one name: the old one stays only if its peer is still there. */
    private Mono<Void> contest(Peer rival, Applicant applicant) {
        Signal.Hello hello = applicant.hello();
        Duration patience = Collections.min(List.of(
                LONGEST_LIVENESS_CHECK,
                endpoint.settings.limits.handshakeTimeout().dividedBy(2)));
        PeerException inUse =
                new PeerException(Reason.NAME_IN_USE, "a live process named " + rival.name() + " is connected already");
        if (hello == null && !rival.isPlain()) {
            throw inUse;
        }
        return rival.session.isAlive(patience).flatMap(alive -> {
            // Between plain connections Open MPI's own rule holds: the greater name wins.
            if (alive && !(hello == null && outranksUs(rival.name()))) {
                boolean sameProcess = hello != null
                        && rival.session instanceof StreamSession old
                        && old.peerInstance() == hello.terms().instance();
                return Mono.error(sameProcess ? crossed() : inUse);
            }
            // A plain peer that has hung up is left to finish what it sent.
            if (alive || !rival.isPlain()) {
                rival.session.fail(
                        new PeerException(Reason.RESTARTED, "a new session has taken the name " + rival.name()));
            }
            strand.execute(() -> {
                if (byName.remove(rival.name(), rival) && !rival.isPlain()) {
                    remove(rival, new PeerException(Reason.RESTARTED, "the peer has restarted"));
                }
            });
            return admit(applicant);
        });
    }

    private boolean outranksUs(ProcessName caller) {
        return caller.compareTo(endpoint.name) > 0;
    }

    /** The caller takes this like any closed connection: it tries again, until our own dial reaches it. */
    private static PeerException crossed() {
        return new PeerException(Reason.CLOSED, "both sides have dialled, and the other connection stays");
    }

    private PeerException shuttingDown() {
        return new PeerException(Reason.CLOSED, endpoint.name + " is shutting down");
    }

    private void add(Peer peer, @Nullable Bytes token) {
        all.add(peer);
        if (token != null) {
            byToken.put(token, peer);
        }
        Dial dial = dials.remove(peer.name());
        if (dial != null) {
            // Those who waited are served before the name can be looked up, so that messages keep their order.
            dial.succeed(peer);
        }
        byName.put(peer.name(), peer);
        events.publish(new PeerEvent.Joined(peer));
        peer.onClose()
                .doFinally(signal -> strand.execute(() -> byToken.remove(token, peer)))
                .subscribe(
                        null,
                        error -> strand.execute(() -> remove(peer, (PeerException) error)),
                        () -> strand.execute(() -> remove(peer, null)));
    }

    private void remove(Peer peer, @Nullable PeerException cause) {
        byName.remove(peer.name(), peer);
        if (all.remove(peer)) {
            events.publish(new PeerEvent.Left(peer, Optional.ofNullable(cause)));
            finishIfEmpty();
        }
    }

    /** Takes no new peers, closes the others, and completes when they are gone. */
    Mono<Void> close(Duration grace) {
        strand.execute(() -> {
            closing = true;
            dials.values().forEach(dial -> dial.fail(shuttingDown()));
            dials.clear();
            all.forEach(peer -> peer.beginClose(grace));
            finishIfEmpty();
        });
        return emptied.asMono();
    }

    private void finishIfEmpty() {
        if (closing && all.isEmpty()) {
            events.complete();
            emptied.tryEmitEmpty();
        }
    }
}
