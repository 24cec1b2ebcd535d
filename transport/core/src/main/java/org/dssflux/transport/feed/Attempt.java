package org.dssflux.transport.feed;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerState;
import org.dssflux.transport.log.Format;
import org.dssflux.transport.log.ValueBlock;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The sender's side of one contact with a receiver: a connection, and one exchange on it. Not thread-safe. */
final class Attempt {
    /** A feed has no need of its session, so it waits only briefly for a lost connection to resume. */
    private static final Duration RESUME_WAIT = Duration.ofSeconds(1);

    private static final Duration GOODBYE_WAIT = Duration.ofSeconds(1);

    /** Null for a peer that the feed shares with others. */
    final @Nullable Contact contact;

    final Disposable.Composite resources = Disposables.composite();

    /** Null until the feed is claimed. */
    @Nullable
    UUID store;

    long claimedMillis;
    boolean maySend;

    /** The timer that runs from when values are sent until some are confirmed, or else while there are none. */
    @Nullable
    Disposable watch;

    boolean isIdle;

    /** It holds no more than the backlog's window. */
    private final Sinks.Many<FeedMessage> messages = Sinks.many().unicast().onBackpressureBuffer();

    private @Nullable Format described;

    Attempt(FeedId feed, @Nullable Contact contact) {
        this.contact = contact;
        send(new FeedMessage.Open(feed));
    }

    /** Connects, and emits the receiver's replies. It completes once they have and its own connection is closed. */
    Flux<FeedMessage> replies(CallTopic<FeedMessage, FeedMessage> call, FeedSettings settings) {
        if (contact == null) {
            return Objects.requireNonNull(settings.sharedPeer)
                    .single()
                    .flatMapMany(peer -> exchange(peer, call, settings));
        }
        return Flux.usingWhen(
                settings.client.connect(contact),
                peer -> exchange(peer, call, settings),
                Attempt::leave,
                (peer, error) -> Mono.fromRunnable(() -> leave(peer).subscribe()),
                Attempt::leave);
    }

    private Flux<FeedMessage> exchange(Peer peer, CallTopic<FeedMessage, FeedMessage> call, FeedSettings settings) {
        Flux<Object> lost = peer.states()
                .switchMap(state -> state.status() == PeerState.Status.RECONNECTING
                        ? Mono.delay(RESUME_WAIT, settings.timers).then(Mono.error(() -> lost(state)))
                        : Mono.never());
        return peer.exchange(call, messages.asFlux()).takeUntilOther(lost.concatWith(Mono.never()));
    }

    private static PeerException lost(PeerState state) {
        return state.cause().orElseGet(() -> new PeerException(PeerException.Reason.RESET, "the connection was lost"));
    }

    private static Mono<Void> leave(Peer peer) {
        return peer.state().status() == PeerState.Status.CONNECTED
                ? peer.shutdown(GOODBYE_WAIT).onErrorComplete()
                : Mono.fromRunnable(peer::dispose);
    }

    void send(List<ValueBlock> blocks) {
        for (ValueBlock block : blocks) {
            if (!block.format().equals(described)) {
                described = block.format();
                send(new FeedMessage.Describe(described));
            }
            if (block.body().size() > FeedMessage.LARGE_BYTES) {
                send(new FeedMessage.Announce(block.body().size()));
            }
            send(new FeedMessage.Values(block.first(), block.count(), block.millis(), block.body()));
        }
    }

    void stopWatching() {
        if (watch != null) {
            resources.remove(watch);
            watch.dispose();
            watch = null;
        }
    }

    /** Ends the exchange in good order. */
    void finish(boolean retires) {
        if (retires) {
            send(new FeedMessage.Retire());
        }
        messages.tryEmitComplete();
    }

    /** It fails only if the exchange has ended, which the replies tell. */
    private void send(FeedMessage message) {
        messages.tryEmitNext(message);
    }

    @Override
    public String toString() {
        return contact == null ? "its peer" : contact.toString();
    }
}
