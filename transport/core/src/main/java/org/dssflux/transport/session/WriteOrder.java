package org.dssflux.transport.session;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/** Whose turn it is to write. Signals and small amounts go first; streams with more to send take turns at a slice each. */
final class WriteOrder {
    /** How far small amounts may go beyond what the link is to hold. */
    private static final int SMALL_AMOUNTS_BYTES = 32 * 1024;

    private final Set<Stream> changed = new LinkedHashSet<>();
    private final Set<Stream> bulk = new LinkedHashSet<>();

    /** The stream may have something to say. */
    void add(Stream stream) {
        changed.add(stream);
    }

    void remove(Stream stream) {
        changed.remove(stream);
        bulk.remove(stream);
    }

    /** Tells whether anything can be written, given the room on the link. */
    boolean hasTurns(long room) {
        return !changed.isEmpty() || (room > 0 && !bulk.isEmpty());
    }

    /** Gives the streams that have changed about a slice's worth of turns, and then one with much to send its turn. */
    void writeRound(FrameWriter writer, LongSupplier room, long linkWindow) {
        int full = writer.size() + FrameWriter.SLICE_BYTES;
        while (writer.size() < full && !changed.isEmpty()) {
            Stream stream = takeFirst(changed);
            boolean mayPass = stream.sendable() <= Use.SMALL_BYTES && room.getAsLong() > -SMALL_AMOUNTS_BYTES;
            giveTurn(stream, writer, mayPass ? Use.SMALL_BYTES : 0, linkWindow);
        }
        if (!bulk.isEmpty() && room.getAsLong() > 0) {
            giveTurn(takeFirst(bulk), writer, FrameWriter.SLICE_BYTES, linkWindow);
        }
    }

    private void giveTurn(Stream stream, FrameWriter writer, int most, long linkWindow) {
        stream.write(writer, most, linkWindow);
        if (stream.sendable() > 0) {
            bulk.add(stream);
        }
    }

    private static Stream takeFirst(Set<Stream> streams) {
        Iterator<Stream> oldest = streams.iterator();
        Stream stream = oldest.next();
        oldest.remove();
        return stream;
    }
}
