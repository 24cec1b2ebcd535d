package org.dssflux.transport.session;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.jspecify.annotations.Nullable;

/** The streams of one session: who is there, who waits for a place, and which of them a signal is for. */
final class StreamTable {
    private static final int MAX_WAITING = 65_536;

    /** The places for one kind of call. Requests have their own, so that long-lived streams cannot take them. */
    private static final class Places {
        final Map<Integer, OpenedStream> waiting = new LinkedHashMap<>();
        int opened;
        int accepted;
    }

    final StreamSession session;
    final WriteOrder order = new WriteOrder();
    final Closes closes;
    final ReceivedSchemas schemas;
    private final Map<Integer, Stream> streams = new LinkedHashMap<>();
    private final Places forStreams = new Places();
    private final Places forRequests = new Places();

    /** While a connection is being resumed: the streams that the peer has not listed so far. */
    private final Set<Stream> unlisted = new LinkedHashSet<>();

    /** By a handler's tag: the fingerprint of another version of its replies, for which the peer has agreed to take its own. */
    final Map<Integer, Long> agreedReplies = new HashMap<>();

    private final int ownParity;
    private final int maxOpened;
    private int lastId;

    StreamTable(StreamSession session, boolean dialled, int peerMaxStreams) {
        this.session = session;
        this.closes = new Closes(session);
        this.schemas = new ReceivedSchemas(session.environment.schemas);
        this.ownParity = dialled ? 1 : 0;
        this.lastId = -ownParity;
        this.maxOpened = Math.min(peerMaxStreams, session.environment.limits.maxStreams());
    }

    void open(RunningCall<?> call) {
        boolean isShort = call.call.isShort() && session.has(Feature.SHORT_CALLS);
        Places places = placesFor(isShort);
        if (places.waiting.size() >= MAX_WAITING) {
            call.refuse(call.subject.notSent(
                    StreamException.Reason.BUSY,
                    MAX_WAITING + " calls wait for a place already; see Limits.withMaxStreams"));
            return;
        }
        do {
            lastId += 2;
        } while (streams.containsKey(lastId)
                || forStreams.waiting.containsKey(lastId)
                || forRequests.waiting.containsKey(lastId));
        OpenedStream stream = new OpenedStream(this, lastId, isShort, call);
        call.carryBy(stream);
        if (places.opened < maxOpened && places.waiting.isEmpty()) {
            admit(stream, places);
        } else {
            places.waiting.put(stream.id, stream);
        }
    }

    private Places placesFor(boolean isShort) {
        return isShort ? forRequests : forStreams;
    }

    private void admitWaiting(Places places) {
        while (places.opened < maxOpened && !places.waiting.isEmpty()) {
            OpenedStream next = places.waiting.values().iterator().next();
            places.waiting.remove(next.id);
            admit(next, places);
        }
    }

    private void admit(OpenedStream stream, Places places) {
        streams.put(stream.id, stream);
        places.opened++;
        stream.onPlaceFound();
    }

    private boolean isOurs(int id) {
        return (id & 1) == ownParity;
    }

    /** Returns null for a stream of ours that is closed, about which the peer may not have heard yet. */
    @Nullable
    Stream find(int id) {
        Stream stream = streams.get(id);
        if (stream == null ? !isOurs(id) : !stream.state.mayBeKnown()) {
            throw Faults.violation("found a frame of stream " + id + ", which is not open");
        }
        return stream;
    }

    void onSignal(Signal signal) {
        if (signal instanceof Signal.Open open) {
            open.extras().closes().forEach(this::onClose);
            accept(open);
        } else if (signal instanceof Signal.Credit credit) {
            update(credit.stream(), stream -> stream.onCredit(credit));
        } else if (signal instanceof Signal.Status status) {
            update(status.stream(), stream -> stream.in.onStatus(status));
        } else if (signal instanceof Signal.End end) {
            update(end.stream(), stream -> stream.onEnd(end));
        } else if (signal instanceof Signal.Close close) {
            onClose(close.stream());
        } else if (signal instanceof Signal.Recall recall && session.has(Feature.FALLING_WINDOWS)) {
            update(recall.stream(), stream -> stream.out.onRecall(recall.offset()));
        } else if (signal instanceof Signal.Offer offer) {
            update(offer.stream(), stream -> stream.in.onOffer());
        } else if (signal instanceof Signal.Wanted wanted) {
            update(wanted.stream(), stream -> stream.out.onWanted());
        } else if (signal instanceof Signal.Rewound rewound) {
            update(rewound.stream(), stream -> stream.in.onRewound());
        } else if (signal instanceof Signal.SchemaPiece piece && session.has(Feature.RECORDS)) {
            schemas.onPiece(piece);
        } else if (signal instanceof Signal.Replies replies
                && isOurs(replies.stream())
                && session.has(Feature.RECORDS)) {
            update(replies.stream(), stream -> ((OpenedStream) stream).onReplies(replies));
        } else if (signal instanceof Signal.Agreed agreed && !isOurs(agreed.stream())) {
            update(agreed.stream(), stream -> ((AcceptedStream) stream).onAgreed());
        } else {
            throw Faults.violation("found the signal " + signal.getClass().getSimpleName() + " out of place");
        }
    }

    private void update(int id, Consumer<Stream> change) {
        Stream stream = find(id);
        if (stream != null) {
            change.accept(stream);
            stream.checkRoom();
            stream.wake();
        }
    }

    private void onClose(int id) {
        if (!(find(id) instanceof AcceptedStream stream)) {
            throw Faults.violation("found a CLOSE of stream " + id + ", which is not the peer's to close");
        }
        stream.onClose();
    }

    private void accept(Signal.Open open) {
        int limit = session.environment.limits.maxStreams();
        Places places = placesFor(open.extras().isShort());
        if (isOurs(open.stream()) || streams.containsKey(open.stream())) {
            throw Faults.violation("found an OPEN of stream " + open.stream() + ", which is not the peer's to open");
        }
        if (places.accepted >= limit) {
            throw Faults.violation("expected at most " + limit + " open streams, found one more");
        }
        AcceptedStream stream = AcceptedStream.of(this, open);
        streams.put(stream.id, stream);
        places.accepted++;
        stream.checkRoom();
        stream.wake();
    }

    /** Tells a new connection's peer which streams we know, and how much of each has arrived. The list closes all others. */
    void writeResumeList(FrameWriter writer) {
        closes.take();
        schemas.clear();
        unlisted.clear();
        for (Stream stream : streams.values()) {
            if (stream.state.mayBeKnown()) {
                unlisted.add(stream);
                stream.onReconnect();
                writer.signal(new Signal.Resume(stream.id, stream.in.received()));
            }
        }
        writer.signal(new Signal.Resumed());
    }

    void onResume(Signal.Resume resume) {
        Stream stream = streams.get(resume.stream());
        if (stream != null && unlisted.remove(stream)) {
            stream.out.rewind(resume.received());
        }
    }

    void onResumed() {
        List.copyOf(unlisted).forEach(Stream::onUnlisted);
        unlisted.clear();
        streams.values().forEach(Stream::wake);
    }

    /** The peer has ended the session while it knew of no stream, so it has run none of those that are left. */
    void onNoneArrived() {
        for (Stream stream : streams.values()) {
            if (stream.state == StreamState.ANNOUNCED) {
                stream.state = StreamState.UNANNOUNCED;
            }
        }
    }

    void shrinkUnusedWindows() {
        for (Stream stream : streams.values()) {
            if (stream.in.shrinkIfUnused()) {
                stream.wake();
            }
        }
    }

    void wake(Stream stream) {
        order.add(stream);
        session.writeSoon();
    }

    void remove(Stream stream) {
        Places places = placesFor(stream.isShort);
        order.remove(stream);
        if (!streams.remove(stream.id, stream)) {
            places.waiting.remove(stream.id);
        } else if (isOurs(stream.id)) {
            places.opened--;
            admitWaiting(places);
        } else {
            places.accepted--;
        }
    }

    boolean isEmpty() {
        return streams.isEmpty();
    }

    void endAll(PeerException cause, boolean drain) {
        List<Stream> all = new ArrayList<>(streams.values());
        streams.clear();
        schemas.clear();
        unlisted.clear();
        for (Places places : List.of(forStreams, forRequests)) {
            all.addAll(places.waiting.values());
            places.waiting.clear();
        }
        all.forEach(order::remove);
        all.forEach(stream -> stream.onSessionEnded(cause, drain));
    }
}
