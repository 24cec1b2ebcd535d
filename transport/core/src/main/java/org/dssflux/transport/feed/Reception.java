package org.dssflux.transport.feed;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.codec.DssException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.Strand;
import org.dssflux.transport.log.Format;
import org.dssflux.transport.log.ValueBlock;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.session.Guard;
import org.dssflux.transport.session.Logs;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.Disposable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.util.Loggers;
import reactor.util.context.Context;

/**
 * The receiver's side of one contact with a feed: it claims the feed, and then stores one batch while it gathers the next. Any
 * failure ends the contact, so the sender's next one reads the position again. Its state belongs to one strand.
 */
final class Reception<T> extends BaseSubscriber<FeedMessage> {
    private static final long BATCH_BYTES = 2 * 1024 * 1024;

    private final FeedReceiver<T> receiver;
    private final Receptions all;
    private final Peer peer;
    private final FluxSink<FeedMessage> replies;
    private final Strand strand = new Strand();

    // Only the thread that delivers messages uses these two.
    private final BlockUnpacker<T> unpacker;
    private @Nullable Format format;

    private @Nullable FeedId feed;
    private @Nullable FeedClaim claim;
    private long position;

    private final Deque<ValueBlock> gathered = new ArrayDeque<>();
    private long gatheredBytes;
    private long gatheredValues;
    private long gatheredEnd;

    /** For the large block that the sender has announced. */
    private Receptions.@Nullable Reservation reservation;

    private boolean isWaitingForRoom;
    private boolean isSubscribed;
    private boolean isInStore;
    private boolean isAsking;
    private boolean hasInputEnded;
    private boolean isLeaving;
    private boolean retires;
    private boolean isOver;

    private Reception(FeedReceiver<T> receiver, Receptions all, Peer peer, FluxSink<FeedMessage> replies) {
        this.receiver = receiver;
        this.all = all;
        this.peer = peer;
        this.replies = replies;
        this.unpacker = new BlockUnpacker<>(receiver.topic);
        strand.onFailure(this::fail);
    }

    static <T> Flux<FeedMessage> run(FeedReceiver<T> receiver, Receptions all, Peer peer, Flux<FeedMessage> messages) {
        // Each reply after the first says all that those before it did, so a sender that does not read costs nothing.
        return Flux.create(
                replies -> {
                    Reception<T> reception = new Reception<>(receiver, all, peer, replies);
                    Disposable watch = peer.onShutdown()
                            .onErrorComplete()
                            .subscribe(null, null, () -> reception.then(() -> reception.isLeaving = true));
                    replies.onDispose(() -> {
                        watch.dispose();
                        reception.then(reception::end);
                    });
                    messages.subscribe(reception);
                },
                FluxSink.OverflowStrategy.LATEST);
    }

    @Override
    public Context currentContext() {
        return Context.of(replies.contextView());
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        then(() -> isSubscribed = true);
    }

    @Override
    protected void hookOnNext(FeedMessage message) {
        if (message instanceof FeedMessage.Describe describe) {
            format = describe.format();
        }
        ValueBlock block = message instanceof FeedMessage.Values values ? checked(values) : null;
        then(() -> {
            isAsking = false;
            if (block != null) {
                gather(block);
            } else if (message instanceof FeedMessage.Announce large && reservation == null && large.bytes() > 0) {
                isWaitingForRoom = true;
                reservation = all.new Reservation(large.bytes(), () -> then(() -> isWaitingForRoom = false));
                reservation.request();
            } else if (message instanceof FeedMessage.Open open && feed == null) {
                open(open.feed());
            } else if (message instanceof FeedMessage.Retire && feed != null) {
                retires = true;
            } else if (!(message instanceof FeedMessage.Describe)) {
                fail(violation("a message out of turn"));
            }
        });
    }

    /** Decodes the values and drops them, so that no store is given bytes that cannot be read. */
    private ValueBlock checked(FeedMessage.Values values) {
        if (format == null || format.tag() != receiver.topic.tag()) {
            throw violation("values without their format");
        }
        try {
            ValueBlock block = new ValueBlock(format, values.first(), values.count(), values.millis(), values.body());
            unpacker.unpack(block, value -> {});
            return block;
        } catch (DssException | IllegalArgumentException e) {
            all.warn("The values of a feed from " + peer.identity() + " cannot be read", e);
            throw StreamException.application(
                    FeedMessage.UNREADABLE, "the values from " + values.first() + " cannot be read: " + e.getMessage());
        }
    }

    private static StreamException violation(String found) {
        return StreamException.application(FeedMessage.UNREADABLE, "the sender has sent " + found);
    }

    @Override
    protected void hookOnComplete() {
        then(() -> hasInputEnded = true);
    }

    @Override
    protected void hookOnError(Throwable error) {
        then(() -> fail(error));
    }

    private void then(Runnable event) {
        strand.execute(() -> {
            if (!isOver) {
                event.run();
            }
            if (!isOver) {
                advance();
            }
        });
    }

    private void open(FeedId id) {
        if (id.tag() != receiver.topic.tag() || !isAccepted(id)) {
            Loggers.getLogger(FeedReceiver.class).warn("Refused feed {} from {}", id, peer.identity());
            fail(StreamException.application(FeedMessage.NOT_ACCEPTED, "this peer may not send feed " + id));
            return;
        }
        feed = id;
        callStore(() -> receiver.store.claim(id), List.of(), claimed -> {
            claim = claimed;
            position = claimed.position();
            gatheredEnd = position;
            replies.next(new FeedMessage.Claimed(claimed.store(), position));
        });
    }

    private boolean isAccepted(FeedId id) {
        try {
            return receiver.accepts.test(peer.identity(), id);
        } catch (Throwable thrown) {
            Logs.warn("The rule for feeds failed", thrown);
            return false;
        }
    }

    private void gather(ValueBlock block) {
        if (claim == null || block.first() < gatheredEnd) {
            fail(violation("values out of order"));
            return;
        }
        if (reservation != null || Receptions.isLarge(block)) {
            if (reservation == null || reservation.bytes != block.body().size() || !Receptions.isLarge(block)) {
                fail(violation("values of another size than it announced"));
                return;
            }
            reservation.end(true);
            reservation = null;
        }
        gathered.add(block);
        gatheredEnd = block.end();
        gatheredBytes += block.weight();
        gatheredValues += block.count();
        all.hold(block);
    }

    private void advance() {
        if (!isInStore) {
            if (!gathered.isEmpty() && feed != null && claim != null) {
                storeGathered(feed, claim);
            } else if (retires && feed != null) {
                FeedId retired = feed;
                callStore(() -> receiver.store.retire(retired).thenReturn(true), List.of(), done -> finish(null));
            } else if (hasInputEnded) {
                finish(null);
            } else if (isLeaving) {
                finish(new FeedMessage.MoveOn(position, ""));
            }
        }
        if (isSubscribed && !isOver && !isAsking && !isLeaving && hasRoom()) {
            isAsking = true;
            request(1);
        }
    }

    private boolean hasRoom() {
        return !isWaitingForRoom
                && gatheredBytes < BATCH_BYTES
                && gatheredValues < receiver.batchValues
                && (!isInStore || all.haveRoom());
    }

    private void storeGathered(FeedId id, FeedClaim claimed) {
        List<ValueBlock> blocks = new ArrayList<>();
        ValueBlock last;
        do {
            last = gathered.removeFirst();
            blocks.add(last);
            gatheredBytes -= last.weight();
            gatheredValues -= last.count();
        } while (!gathered.isEmpty() && gathered.getFirst().first() == last.end());

        FeedBatch<T> batch = new FeedBatch<>(receiver.topic, id, claimed.epoch(), position, blocks);
        callStore(() -> receiver.store.store(batch), blocks, stored -> {
            if (stored) {
                position = batch.end();
                replies.next(new FeedMessage.Stored(position));
            } else {
                finish(new FeedMessage.Displaced(position));
            }
        });
    }

    /** The call is never cancelled: a store is left to finish or fail by itself. */
    private <R> void callStore(Supplier<Mono<R>> call, List<ValueBlock> blocks, Consumer<R> onResult) {
        isInStore = true;
        Guard.defer(call)
                .single()
                .doOnTerminate(() -> all.release(blocks))
                .subscribe(
                        result -> then(() -> {
                            isInStore = false;
                            onResult.accept(result);
                        }),
                        error -> then(() -> storeFailed(error)),
                        null,
                        currentContext());
    }

    private void storeFailed(Throwable error) {
        if (error instanceof FeedException moved && moved.target != null) {
            finish(new FeedMessage.MoveOn(position, moved.target.toString()));
            return;
        }
        all.warn(
                "The store failed on feed " + feed + " at position " + position + "; its sender will try again", error);
        String why = error.getMessage() == null ? error.toString() : error.getMessage();
        fail(StreamException.application(FeedMessage.STORE_FAILED, why));
    }

    private void finish(@Nullable FeedMessage last) {
        if (last != null) {
            replies.next(last);
        }
        replies.complete();
        end();
    }

    private void fail(Throwable error) {
        if (!replies.isCancelled()) {
            replies.error(error);
        }
        end();
    }

    /** The input is left to the transport, which cancels it once the last reply has gone. */
    private void end() {
        isOver = true;
        List<ValueBlock> unstored = List.copyOf(gathered);
        gathered.clear();
        all.release(unstored);
        if (reservation != null) {
            reservation.end(false);
        }
    }
}
