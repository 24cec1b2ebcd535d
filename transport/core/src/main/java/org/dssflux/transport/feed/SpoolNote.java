package org.dssflux.transport.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.dssflux.codec.value.Bytes;

/** What a spool keeps in its log's note: who it is, and what the stores have confirmed. */
record SpoolNote(FeedId feed, long confirmed, Map<UUID, Long> confirmedBy) {
    Bytes toBytes() {
        byte[] id = feed.toString().getBytes(UTF_8);
        ByteBuffer out =
                ByteBuffer.allocate(Long.BYTES + Integer.BYTES + 3 * Long.BYTES * confirmedBy.size() + id.length);
        out.putLong(confirmed).putInt(confirmedBy.size());
        confirmedBy.forEach((store, position) -> out.putLong(store.getMostSignificantBits())
                .putLong(store.getLeastSignificantBits())
                .putLong(position));
        return Bytes.copyOf(out.put(id).array());
    }

    static SpoolNote parse(Bytes bytes) {
        ByteBuffer in = bytes.asByteBuffer();
        long confirmed = in.getLong();
        Map<UUID, Long> confirmedBy = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            confirmedBy.put(new UUID(in.getLong(), in.getLong()), in.getLong());
        }
        return new SpoolNote(FeedId.parse(UTF_8.decode(in).toString()), confirmed, confirmedBy);
    }
}
