package org.dssflux.transport.oob;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Batching;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.session.Batches;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Faults;
import org.dssflux.transport.session.Guard;
import org.dssflux.transport.session.Inbox;
import org.dssflux.transport.session.Logs;
import org.dssflux.transport.session.Outgoing;
import org.dssflux.transport.session.Session;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.Logger;
import reactor.util.Loggers;
import reactor.util.context.Context;

/**
 * One peer's one-way messages. Each tag has at most one stream under way, which keeps the order; what gathers
 * meanwhile goes in the next. So an idle tag holds no stream, and a busy one batches by itself.
 */
final class Mailbox {
    private static final Logger LOG = Loggers.getLogger(Mailbox.class);
    private static final int BATCH_BYTES = 256 * 1024;
    private static final Batching ONE_BY_ONE = Batching.of(1, Duration.ZERO);

    /** These come with a stream's result, whose counts are final. */
    private static final Set<Reason> FAULTS_OF_ONE_VALUE =
            EnumSet.of(Reason.FAILED, Reason.APPLICATION, Reason.BAD_DATA);

    /** Marks the context of a message's handler. */
    private static final Context IN_HANDLER = Context.of(Mailbox.class, true);

    @SuppressWarnings("ArrayRecordComponent") // Letters are never compared, and the array is theirs alone.
    private record Letter(Topic<?> topic, byte[] frame, boolean isOneValue, Consumer<@Nullable Throwable> onResult) {}

    private final Session session;
    private final int maxBytes;

    /** A tag is here while it has a stream under way. */
    private final Map<Integer, Deque<Letter>> waiting = new HashMap<>();

    private long bytes;

    Mailbox(Session session, int maxBytes) {
        this.session = session;
        this.maxBytes = maxBytes;
    }

    /** Gives a handler a stream's values one at a time. */
    static <T> Mono<Void> handle(
            Topic<T> topic, Peer peer, Inbox<T> messages, BiFunction<Peer, T, ? extends Publisher<Void>> handler) {
        return Batches.handle(messages, ONE_BY_ONE, Duration.ZERO, one -> {
                    Flux<Void> handled = Guard.defer(() -> handler.apply(peer, one.get(0)));
                    return !peer.isPlain()
                            ? handled
                            : handled.onErrorResume(error -> {
                                Logs.warn(
                                        "The handler of " + topic + " failed on a message from " + peer.name(), error);
                                return Mono.empty();
                            });
                })
                .contextWrite(IN_HANDLER);
    }

    <T> void post(Topic<T> topic, T message, MonoSink<Void> sender) {
        byte[] frame = session.pack(topic, message);
        // The receiver counts values, and may find any number of them in an array or in raw bytes.
        boolean isOneValue = !message.getClass().isArray() && !topic.schema().equals("*");
        boolean waits;
        Letter letter;
        Deque<Letter> queue;
        synchronized (this) {
            if (bytes > 0 && bytes + frame.length > maxBytes) {
                throw Faults.notSent(
                        StreamException.Reason.BUSY,
                        bytes + " bytes of messages wait for " + session.ends().remote() + " already");
            }
            // Handlers that waited for each other's messages would never end. So they wait only to slow a flood, or
            // for the write to a plain peer, whose connection may end with the handler.
            boolean isHandlers =
                    sender.contextView().hasKey(Mailbox.class) && session.ends().speaksStreams();
            waits = !isHandlers || bytes > maxBytes / 2;
            letter = new Letter(topic, frame, isOneValue, error -> {
                if (isHandlers) {
                    log(topic, error);
                }
                if (waits) {
                    report(sender, isHandlers ? null : error);
                }
            });
            bytes += frame.length;
            queue = waiting.putIfAbsent(topic.tag(), new ArrayDeque<>());
            if (queue != null) {
                queue.add(letter);
            }
        }
        if (queue == null) {
            send(List.of(letter));
        }
        if (!waits) {
            sender.success();
        }
    }

    private static void report(MonoSink<Void> sender, @Nullable Throwable error) {
        if (error == null) {
            sender.success();
        } else {
            sender.error(error);
        }
    }

    private void log(Topic<?> topic, @Nullable Throwable error) {
        if (error != null) {
            Object why = error instanceof StreamException ? error.toString() : Faults.forLog(error);
            LOG.warn(
                    "A handler's message on {} to {} has failed: {}",
                    topic,
                    session.ends().remote(),
                    why);
        }
    }

    private void send(List<Letter> batch) {
        Topic<?> topic = batch.get(0).topic();
        List<byte[]> frames = batch.stream().map(Letter::frame).toList();
        Outgoing outgoing = Outgoing.ofPacked(session, topic, frames);
        Call.send(session, () -> outgoing, true)
                .subscribe(
                        null,
                        error -> onFailure(batch, error, outgoing.taken()),
                        () -> settle(batch, batch.size(), batch.size(), null));
    }

    /** Tells the letters that succeeded from those that failed, and from those that no handler saw, which go again. */
    private void onFailure(List<Letter> batch, Throwable error, long takenBytes) {
        if (!(error instanceof StreamException failure) || !FAULTS_OF_ONE_VALUE.contains(failure.reason())) {
            settle(batch, 0, batch.size(), error);
            return;
        }
        Progress counts = failure.progress();
        long seen = 0;
        long seenBytes = 0;
        while (seenBytes < takenBytes && seen < batch.size()) {
            seenBytes += batch.get((int) seen++).frame().length;
        }
        boolean countsAreLetters = batch.stream().allMatch(Letter::isOneValue)
                || (seenBytes == takenBytes && seen == counts.delivered() && counts.confirmed() >= seen - 1);
        seen = countsAreLetters ? counts.delivered() : seen;
        boolean nextIsBad = failure.reason() == Reason.BAD_DATA && (countsAreLetters || seenBytes == takenBytes);
        int done = (int) Math.max(1, Math.min(batch.size(), nextIsBad ? seen + 1 : seen));
        settle(batch, countsAreLetters ? Math.min(counts.confirmed(), done - 1) : 0, done, error);
    }

    private void settle(List<Letter> batch, long succeeded, int done, @Nullable Throwable error) {
        List<Letter> next = takeNext(batch.subList(0, done), batch.subList(done, batch.size()));
        if (!next.isEmpty()) {
            send(next);
        }
        for (int i = 0; i < done; i++) {
            batch.get(i).onResult().accept(i < succeeded ? null : error);
        }
    }

    private synchronized List<Letter> takeNext(List<Letter> done, List<Letter> unseen) {
        bytes -= done.stream().mapToLong(letter -> letter.frame().length).sum();
        int tag = done.get(0).topic().tag();
        Deque<Letter> queue = Objects.requireNonNull(waiting.get(tag));
        for (int i = unseen.size() - 1; i >= 0; i--) {
            queue.addFirst(unseen.get(i));
        }
        List<Letter> batch = new ArrayList<>();
        long size = 0;
        while (!queue.isEmpty()
                && size < BATCH_BYTES
                && (batch.isEmpty()
                        || sameShape(batch.get(0).topic(), queue.element().topic()))) {
            size += queue.element().frame().length;
            batch.add(queue.remove());
        }
        if (batch.isEmpty()) {
            waiting.remove(tag);
        }
        return batch;
    }

    private static boolean sameShape(Topic<?> first, Topic<?> second) {
        return first.mode() == second.mode() && first.schema().equals(second.schema());
    }
}
