package org.dssflux.transport.oob;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Faults;
import org.dssflux.transport.session.Outgoing;
import org.dssflux.transport.session.Session;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.MonoSink;

/**
 * One peer's one-way messages. Each tag has at most one stream under way, which keeps the order; what gathers
 * meanwhile goes in the next. So an idle tag holds no stream, and a busy one batches by itself.
 */
final class Mailbox {
    private static final int BATCH_BYTES = 256 * 1024;

    @SuppressWarnings("ArrayRecordComponent") // Letters are never compared, and the array is theirs alone.
    private record Letter(Topic<?> topic, byte[] frame, MonoSink<Void> sender) {}

    private final Session session;
    private final int maxBytes;

    /** A tag is here while it has a stream under way. */
    private final Map<Integer, Queue<Letter>> waiting = new HashMap<>();

    private long bytes;

    Mailbox(Session session, int maxBytes) {
        this.session = session;
        this.maxBytes = maxBytes;
    }

    <T> void post(Topic<T> topic, T message, MonoSink<Void> sender) {
        Letter letter = new Letter(topic, session.pack(topic, message), sender);
        synchronized (this) {
            if (bytes > 0 && bytes + letter.frame().length > maxBytes) {
                throw Faults.notSent(
                        StreamException.Reason.BUSY,
                        bytes + " bytes of messages wait for " + session.ends().remote() + " already");
            }
            bytes += letter.frame().length;
            Queue<Letter> queue = waiting.putIfAbsent(topic.tag(), new ArrayDeque<>());
            if (queue != null) {
                queue.add(letter);
                return;
            }
        }
        send(List.of(letter));
    }

    private void send(List<Letter> batch) {
        Topic<?> topic = batch.get(0).topic();
        List<byte[]> frames = batch.stream().map(Letter::frame).toList();
        Call.send(session, () -> Outgoing.ofPacked(session, topic, frames), true)
                .subscribe(null, error -> onResult(batch, error), () -> onResult(batch, null));
    }

    private void onResult(List<Letter> batch, @Nullable Throwable error) {
        List<Letter> next = takeNext(batch);
        if (!next.isEmpty()) {
            send(next);
        }
        for (Letter letter : batch) {
            if (error == null) {
                letter.sender().success();
            } else {
                letter.sender().error(error);
            }
        }
    }

    private synchronized List<Letter> takeNext(List<Letter> done) {
        bytes -= done.stream().mapToLong(letter -> letter.frame().length).sum();
        int tag = done.get(0).topic().tag();
        Queue<Letter> queue = Objects.requireNonNull(waiting.get(tag));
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
