package org.dssflux.transport.log;

import static org.dssflux.transport.log.Entries.CHECKSUM_AT;
import static org.dssflux.transport.log.Entries.LEAST_BYTES;
import static org.dssflux.transport.log.Entries.LENGTH_AT;
import static org.dssflux.transport.log.Entries.MAGIC;
import static org.dssflux.transport.log.Entries.MAGIC_AT;
import static org.dssflux.transport.log.Entries.PLACE_AT;
import static org.dssflux.transport.log.Entries.SYNCED_AT;
import static org.dssflux.transport.log.Entries.TAG_AT;
import static org.dssflux.transport.log.Entries.TYPE_AT;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of one file in order, and tells a torn end from damage. It keeps no entry's bytes between calls, since a writer
 * may take back what it could not sync. Not thread-safe.
 */
final class SegmentReader {
    private static final int MAX_PAYLOAD_BYTES = FrameOptions.defaults().maxFrameBytes();
    private static final int SEARCH_BYTES = 64 * 1024;
    private static final int AHEAD_BYTES = 16 * 1024;
    private static final int USER_FRAME = 4;
    private static final int FIRST_WRITE_BYTES = 256;

    final Path path;
    private final Disk.Handle file;
    private final Definitions definitions = new Definitions();

    /** Where the next entry starts. */
    private long place;

    /** How far the entries seen so far say that the file was synced. */
    private long synced;

    private boolean hasHead;

    /** Bytes from {@link #place} on. Bare frames are often tiny, and no writer takes a whole one back. */
    private ByteBuffer ahead = ByteBuffer.allocate(0);

    SegmentReader(Path path, Disk.Handle file) {
        this.path = path;
        this.file = file;
    }

    long place() {
        return place;
    }

    long synced() {
        return synced;
    }

    /** Tells whether the file has become a log by this place, after which it has no bare frames. */
    boolean hasHead() {
        return hasHead;
    }

    /** Returns the next entry, or null at the end or at a write that may not be whole yet. */
    @Nullable
    LogEntry next() throws IOException {
        return next(false);
    }

    /** As {@link #next()}, and gives an entry only once a later one says that it was synced. */
    @Nullable
    LogEntry nextSynced() throws IOException {
        return next(true);
    }

    private @Nullable LogEntry next(boolean onlySynced) throws IOException {
        if (onlySynced && hasHead && !isSyncedPast(place)) {
            return null;
        }
        LogEntry small = hasHead ? null : smallBareFrame();
        if (small != null) {
            return small;
        }
        ByteBuffer frame = checkedFrame(place);
        if (frame == null) {
            LogEntry bare = hasHead ? null : bareFrame();
            if (bare != null || !isSyncedPast(place)) {
                return bare;
            }
            // A live writer may have finished it meanwhile.
            frame = checkedFrame(place);
            if (frame == null) {
                throw damage("the checksum is wrong, in a part that had been synced");
            }
        }
        LogEntry entry = definitions.parse(frame, path, place);
        if (hasHead == entry instanceof LogEntry.Head) {
            throw damage(hasHead ? "a segment has one head" : "the segment's head is missing");
        }
        hasHead = true;
        synced = Math.max(synced, frame.getLong(SYNCED_AT));
        place += frame.capacity();
        return entry;
    }

    /** Returns the values of the entry that it has just given, if that has any. */
    @Nullable
    ValueBlock blockOf(LogEntry entry, long offset) {
        return definitions.blockOf(entry, offset);
    }

    DamageException damage(String detail) {
        return new DamageException(path, place, detail);
    }

    private @Nullable ByteBuffer checkedFrame(long at) throws IOException {
        ByteBuffer start = read(at, LEAST_BYTES);
        if (start.limit() < LEAST_BYTES || !startsEntry(start, 0, at)) {
            return null;
        }
        ByteBuffer frame = wholeFrame(at, start.getInt(LENGTH_AT));
        return frame != null && Entries.isIntact(frame) && frame.getLong(SYNCED_AT) <= at ? frame : null;
    }

    /** An entry names its own place, so that one inside a stored value is not taken for the file's. */
    private static boolean startsEntry(ByteBuffer bytes, int index, long at) {
        return bytes.getLong(index + MAGIC_AT) == MAGIC
                && bytes.getInt(index + TAG_AT) == Topic.RESERVED_TAG
                && bytes.getLong(index + PLACE_AT) == at;
    }

    /** Returns the next frame if it lies whole in what can be read ahead, and cannot be an entry. */
    private @Nullable LogEntry smallBareFrame() throws IOException {
        if (!ahead.hasRemaining()) {
            ahead = read(place, AHEAD_BYTES);
        }
        int length = isHeader(ahead) && ahead.getInt(TAG_AT) != Topic.RESERVED_TAG ? ahead.getInt(LENGTH_AT) : -1;
        if (length < 0 || length > ahead.limit() - FrameHeader.BYTES) {
            ahead.limit(0);
            return null;
        }
        int size = FrameHeader.BYTES + length;
        LogEntry bare = new LogEntry.Bare(ahead.getInt(TAG_AT), Bytes.copyOf(ahead.array(), ahead.arrayOffset(), size));
        ahead = ahead.slice(size, ahead.limit() - size);
        place += size;
        return bare;
    }

    private @Nullable LogEntry bareFrame() throws IOException {
        ByteBuffer start = read(place, CHECKSUM_AT);
        if (!isHeader(start) || isTornEntry(start)) {
            return null;
        }
        ByteBuffer frame = wholeFrame(place, start.getInt(LENGTH_AT));
        if (frame == null) {
            return null;
        }
        place += frame.capacity();
        return new LogEntry.Bare(start.getInt(TAG_AT), Bytes.copyOf(frame.array(), frame.arrayOffset(), frame.limit()));
    }

    /** A file of values may have other frames on the reserved tag, such as a schema. Their payload is never zeros. */
    private static boolean isTornEntry(ByteBuffer start) {
        if (start.getInt(TAG_AT) != Topic.RESERVED_TAG) {
            return false;
        }
        return start.limit() < CHECKSUM_AT
                ? start.getInt(LENGTH_AT) == 0
                : start.getLong(MAGIC_AT) == MAGIC || start.getLong(MAGIC_AT) == 0;
    }

    private static boolean isHeader(ByteBuffer bytes) {
        return bytes.limit() >= FrameHeader.BYTES && bytes.get(TYPE_AT) >= 1 && bytes.get(TYPE_AT) <= USER_FRAME;
    }

    /** Tells whether the file starts as a frame would, or with the zeros that a power cut leaves. Text does neither. */
    boolean startsLikeFrames() throws IOException {
        ByteBuffer start = read(0, FrameHeader.BYTES);
        if (start.limit() > TYPE_AT + 1 && start.get(TYPE_AT) != 0) {
            return start.get(TYPE_AT) == USER_FRAME && start.get(TYPE_AT + 1) == 0;
        }
        // Before its tag a header has only names, which any bytes could be. Only a head's are known: they are zeros.
        int zeros = start.limit() < TAG_AT + Integer.BYTES ? Math.min(start.limit(), TAG_AT) : 1;
        return file.size() <= FIRST_WRITE_BYTES && start.slice(0, zeros).equals(ByteBuffer.allocate(zeros));
    }

    /**
     * Tells whether a bare frame starts between these places and ends beyond them. A length proves nothing: if frames were appended
     * behind a torn one, its header claims their bytes.
     */
    boolean hasFrameAcross(long from, long to) throws IOException {
        ByteBuffer bytes = read(from, (int) (to - from) + FrameHeader.BYTES);
        long size = file.size();
        for (int index = 1; index < to - from && index + FrameHeader.BYTES <= bytes.limit(); index++) {
            if (bytes.get(index + TYPE_AT) == USER_FRAME && isHeaderOfOurs(bytes, index)) {
                long end = from + index + FrameHeader.BYTES + bytes.getInt(index + LENGTH_AT);
                if (end > to && end <= size) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Our headers have a payload, no sequence number, and only zeros after the type. */
    private static boolean isHeaderOfOurs(ByteBuffer bytes, int index) {
        int rest = FrameHeader.BYTES - TYPE_AT - 1;
        return bytes.getInt(index + LENGTH_AT) > 0
                && bytes.getInt(index + TAG_AT + Integer.BYTES) == 0
                && bytes.slice(index + TYPE_AT + 1, rest).equals(ByteBuffer.allocate(rest));
    }

    /** Tells whether it has stopped at a frame of another file, as when two were joined. No crash leaves one. */
    boolean isAtForeignFrame() throws IOException {
        ByteBuffer start = read(place, FrameHeader.BYTES);
        ByteBuffer frame = isHeader(start) ? wholeFrame(place, start.getInt(LENGTH_AT)) : null;
        if (frame == null || start.getInt(TAG_AT) == 0) {
            return false;
        }
        return start.getInt(TAG_AT) == Topic.RESERVED_TAG
                ? Entries.isIntact(frame) && frame.getLong(PLACE_AT) != place
                : isHeaderOfOurs(start, 0) && frame.limit() >= CHECKSUM_AT && frame.getLong(MAGIC_AT) != MAGIC;
    }

    private @Nullable ByteBuffer wholeFrame(long at, int payloadBytes) throws IOException {
        if (payloadBytes < 0
                || payloadBytes > MAX_PAYLOAD_BYTES
                || (payloadBytes > SEARCH_BYTES && at + FrameHeader.BYTES + payloadBytes > file.size())) {
            return null;
        }
        ByteBuffer frame = read(at, FrameHeader.BYTES + payloadBytes);
        return frame.limit() == frame.capacity() ? frame : null;
    }

    /** Looks through the rest of the file, whatever lies between, for an entry that was written after a sync past this place. */
    private boolean isSyncedPast(long from) throws IOException {
        long at = from;
        while (synced <= from) {
            ByteBuffer frame = checkedFrame(at);
            if (frame != null) {
                synced = Math.max(synced, frame.getLong(SYNCED_AT));
                at += frame.capacity();
            } else {
                at = nextCandidate(at + 1);
                if (at < 0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns where the next thing that looks like an entry starts, or -1. */
    private long nextCandidate(long from) throws IOException {
        long size = file.size();
        for (long at = from; at + LEAST_BYTES <= size; at += SEARCH_BYTES) {
            ByteBuffer bytes = read(at, (int) Math.min(size - at, SEARCH_BYTES + LEAST_BYTES));
            for (int index = 0; index + LEAST_BYTES <= bytes.limit(); index++) {
                if (startsEntry(bytes, index, at + index)) {
                    return at + index;
                }
            }
        }
        return -1;
    }

    private ByteBuffer read(long at, int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        file.read(bytes, at);
        return bytes.flip();
    }
}
