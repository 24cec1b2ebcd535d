package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.function.Consumer;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.session.Guard;
import reactor.core.publisher.Mono;

/**
 * Connects to a server or to one of Open MPI's daemons. Each subscription to a {@code connect} makes a session of
 * its own, with a memory budget of its own, which the subscriber must shut down. It fails with a {@link PeerException} that says what is wrong.
 *
 * <pre>{@code
 * Mono.usingWhen(OobClient.connect(uri), peer -> peer.send(STATS, samples), Peer::shutdown).block();
 * }</pre>
 */
@CheckReturnValue
public final class OobClient {
    private OobClient() {}

    /** Returns a builder, for a client with handlers or settings. */
    public static Builder create() {
        return new Builder(Endpoint.defaults());
    }

    /** Connects with the default settings. */
    public static Mono<Peer> connect(ContactUri uri) {
        return create().connect(uri);
    }

    /** Connects with the default settings. */
    public static Mono<Peer> connect(Contact contact) {
        return create().connect(contact);
    }

    /** A client's handlers and settings. Immutable. */
    public static final class Builder extends OobBuilder<Builder> {
        private Builder(Settings settings) {
            super(settings);
        }

        @Override
        Builder with(Consumer<Settings> change) {
            return new Builder(settings.with(change));
        }

        /** Connects to a URI. */
        public Mono<Peer> connect(ContactUri uri) {
            return connect(Contact.of(uri));
        }

        /** Connects, reading the contact's file and resolving its names anew. Cancelling abandons the handshake. */
        public Mono<Peer> connect(Contact contact) {
            return Guard.around(Mono.defer(() -> new Dialer(endpoint(), contact.uri()).connect(ContactUri.ANY_NAME))
                    .onErrorStop());
        }

        /**
         * Emits the name of the process at a contact, checked against the URI's, or fails with a {@link PeerException}. It
         * needs no version, and a daemon logs nothing. The connection is closed however it ends, also on a cancel.
         */
        public Mono<ProcessName> probe(Contact contact) {
            return contact.uri()
                    .flatMap(uri -> new Locator(endpoint()).probe(uri))
                    .map(Locator.Place::name)
                    .onErrorStop()
                    .as(Guard::around);
        }

        private Endpoint endpoint() {
            if (settings.tls.server() != null && settings.tls.client() == null) {
                throw new IllegalArgumentException("a client needs an SslContext from SslContextBuilder.forClient()");
            }
            return new Endpoint(settings, false);
        }
    }
}
