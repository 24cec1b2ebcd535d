package org.dssflux.transport.session;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.jspecify.annotations.Nullable;

/** The streams of one session: who is there, who waits for a place, and whose turn it is to write. */
final class StreamTable {
    private static final int MAX_WAITING = 65_536;

    final Session session;
    private final Map<Integer, Stream> streams = new LinkedHashMap<>();
    private final Map<Integer, OpenedStream> waiting = new LinkedHashMap<>();

    /** Streams with little to say go apart from those that fill slices, so that they never wait for a whole round. */
    private final Queue<Stream> light = new ArrayDeque<>();

    private final Queue<Stream> bulk = new ArrayDeque<>();
    private final int ownParity;
    private final int maxOpened;
    private int lastId;
    private int opened;

    StreamTable(Session session, boolean dialled, int peerMaxStreams) {
        this.session = session;
        this.ownParity = dialled ? 1 : 0;
        this.lastId = -ownParity;
        this.maxOpened = Math.min(peerMaxStreams, session.environment.limits().maxStreams());
    }

    void open(Call call) {
        if (waiting.size() >= MAX_WAITING) {
            call.observer.onResult(Faults.notSent(
                    StreamException.Reason.BUSY, MAX_WAITING + " streams to this peer wait for a place already"));
            return;
        }
        do {
            lastId += 2;
        } while (streams.containsKey(lastId) || waiting.containsKey(lastId));
        OpenedStream stream = new OpenedStream(this, lastId, call);
        waiting.put(stream.id, stream);
        stream.arm();
        admitWaiting();
    }

    private void admitWaiting() {
        while (opened < maxOpened && !waiting.isEmpty()) {
            OpenedStream next = waiting.values().iterator().next();
            waiting.remove(next.id);
            add(next);
            opened++;
            next.start();
        }
    }

    private void add(Stream stream) {
        streams.put(stream.id, stream);
        stream.present = true;
    }

    private boolean isOurs(int id) {
        return (id & 1) == ownParity;
    }

    /** Returns null for a stream of ours that is closed, about which the peer may not have heard yet. */
    @Nullable
    Stream find(int id) {
        Stream stream = streams.get(id);
        if (stream == null ? !isOurs(id) : !stream.isAnnounced()) {
            throw Faults.violation("found a frame of stream " + id + ", which is not open");
        }
        return stream;
    }

    void onSignal(Signal signal) {
        if (signal instanceof Signal.Open open) {
            accept(open);
        } else if (signal instanceof Signal.Credit credit) {
            update(credit.stream(), stream -> stream.onCredit(credit));
        } else if (signal instanceof Signal.Status status) {
            update(status.stream(), stream -> stream.in.onStatus(status));
        } else if (signal instanceof Signal.End end) {
            update(end.stream(), stream -> stream.onEnd(end));
        } else if (signal instanceof Signal.Close close && find(close.stream()) instanceof AcceptedStream stream) {
            stream.onClose();
        } else {
            throw Faults.violation("found the signal " + signal.getClass().getSimpleName() + " out of place");
        }
    }

    private void update(int id, Consumer<Stream> change) {
        Stream stream = find(id);
        if (stream != null) {
            change.accept(stream);
            wake(stream);
        }
    }

    private void accept(Signal.Open open) {
        int limit = session.environment.limits().maxStreams();
        if (isOurs(open.stream()) || streams.containsKey(open.stream())) {
            throw Faults.violation("found an OPEN of stream " + open.stream() + ", which is not the peer's to open");
        }
        if (streams.size() - opened >= limit) {
            throw Faults.violation("expected at most " + limit + " open streams, found one more");
        }
        AcceptedStream stream = AcceptedStream.of(this, open);
        add(stream);
        stream.start();
    }

    /** Tells a new connection's peer which streams we know, and how much of each has arrived. */
    void writeResumeList(FrameWriter writer) {
        for (Stream stream : streams.values()) {
            stream.listed = false;
            if (stream.isAnnounced()) {
                writer.signal(new Signal.Resume(stream.id, stream.in.received()));
            }
        }
        writer.signal(new Signal.Resumed());
    }

    void onResume(Signal.Resume resume) {
        Stream stream = streams.get(resume.stream());
        if (stream != null && stream.isAnnounced()) {
            stream.listed = true;
            stream.resumeAt(resume.received());
        }
    }

    void onResumed() {
        for (Stream stream : List.copyOf(streams.values())) {
            if (!stream.listed && stream.isAnnounced()) {
                stream.onUnlisted();
            }
            wake(stream);
        }
    }

    void wake(Stream stream) {
        if (!stream.queued && stream.present) {
            enqueue(stream);
            session.writeSoon();
        }
    }

    private void enqueue(Stream stream) {
        stream.queued = true;
        (stream.bulk ? bulk : light).add(stream);
    }

    boolean hasTurns() {
        return !light.isEmpty() || !bulk.isEmpty();
    }

    /** Gives light streams about a slice's worth of turns, and then one bulk stream its turn. */
    void writeRound(FrameWriter writer) {
        int full = writer.size() + FrameWriter.SLICE_BYTES;
        while (writer.size() < full && !light.isEmpty()) {
            giveTurn(light.remove(), writer);
        }
        if (!bulk.isEmpty()) {
            giveTurn(bulk.remove(), writer);
        }
    }

    private void giveTurn(Stream stream, FrameWriter writer) {
        stream.queued = false;
        int length = stream.write(writer);
        if (length > 0) {
            stream.bulk = length == FrameWriter.SLICE_BYTES;
            if (stream.bulk && !stream.queued) {
                enqueue(stream);
            }
        }
    }

    void remove(Stream stream) {
        if (stream.queued) {
            (stream.bulk ? bulk : light).remove(stream);
        }
        stream.present = false;
        waiting.remove(stream.id, stream);
        if (streams.remove(stream.id, stream) && isOurs(stream.id)) {
            opened--;
            admitWaiting();
        }
        session.checkIdleSoon();
    }

    boolean isEmpty() {
        return streams.isEmpty();
    }

    void endAll(PeerException cause, boolean drain) {
        List<Stream> all = new ArrayList<>(streams.values());
        all.addAll(waiting.values());
        streams.clear();
        waiting.clear();
        light.clear();
        bulk.clear();
        all.forEach(stream -> stream.present = false);
        all.forEach(stream -> stream.onSessionEnded(cause, drain));
    }
}
