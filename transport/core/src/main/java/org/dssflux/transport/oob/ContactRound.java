package org.dssflux.transport.oob;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.PeerState;
import org.dssflux.transport.session.Guard;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One try at each of a client's contacts in turn, until one gives a session. */
final class ContactRound {
    /** A session, where it leads, and its contact's place in the list. */
    record Found(Peer peer, ContactUri uri, int index) {}

    private static final int MAX_CONTACTS = 1024;
    private static final int MAX_SHOWN = 4;

    /** Failures that only other settings can cure. */
    private static final Set<Reason> HOPELESS =
            EnumSet.of(Reason.TLS, Reason.REFUSED, Reason.PROTOCOL, Reason.WRONG_VERSION, Reason.OPEN_MPI_5);

    private final Endpoint endpoint;
    private final List<Found> open;
    private final List<PeerException> failures = new ArrayList<>();

    /** {@code open} are the sessions that the client has already. */
    ContactRound(Endpoint endpoint, List<Found> open) {
        this.endpoint = endpoint;
        this.open = open;
    }

    static boolean isHopeless(PeerException failure) {
        return HOPELESS.contains(failure.reason());
    }

    /** Begins at the contact with this index. It fails with a {@link PeerException}, which is hopeless only if each contact's was. */
    Mono<Found> run(Publisher<Contact> contacts, int first) {
        return endpoint.inTime(
                        Guard.<Contact>around(contacts).take(MAX_CONTACTS).collectList())
                .onErrorMap(error -> new PeerException(
                        Reason.BAD_CONTACT, "cannot list the contacts: " + Text.printable(error.toString()), error))
                .flatMapMany(all -> Flux.range(0, all.size())
                        .map(step -> (first + step) % all.size())
                        .concatMap(index -> reach(all.get(index), index)))
                .next()
                .switchIfEmpty(Mono.error(this::failure));
    }

    private Mono<Found> reach(Contact contact, int index) {
        return contact.uri()
                .flatMap(uri -> sessionWith(contact, uri).map(peer -> new Found(peer, uri, index)))
                .onErrorResume(error -> {
                    failures.add(
                            error instanceof PeerException known
                                    ? known
                                    : new PeerException(
                                            Reason.UNREACHABLE, "cannot connect to " + contact + ": " + error, error));
                    return Mono.empty();
                });
    }

    private Mono<Peer> sessionWith(Contact contact, ContactUri uri) {
        for (Found known : open) {
            if (known.uri().equals(uri) && !known.peer().isLeaving()) {
                // A second session under the same name would end the first, whose calls may yet be resumed.
                return known.peer().state().status() == PeerState.Status.CONNECTED
                        ? Mono.just(known.peer())
                        : Mono.error(new PeerException(Reason.RESET, "the connection to " + contact + " is lost"));
            }
        }
        return new Dialer(endpoint, contact.uri()).connectOnce();
    }

    private PeerException failure() {
        if (failures.isEmpty()) {
            return new PeerException(Reason.BAD_CONTACT, "the list of contacts is empty");
        }
        PeerException decisive = failures.stream()
                .filter(failure -> !isHopeless(failure))
                .findFirst()
                .orElse(failures.get(0));
        String each =
                failures.stream().limit(MAX_SHOWN).map(Throwable::getMessage).collect(Collectors.joining("; "));
        String more = failures.size() > MAX_SHOWN ? "; and " + (failures.size() - MAX_SHOWN) + " more" : "";
        return new PeerException(decisive.reason(), each + more, decisive);
    }
}
