package org.dssflux.transport.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.log.Format;

/** What the two ends of a feed say, in one exchange for each contact. docs/protocol.md has the bytes. */
sealed interface FeedMessage {
    /** "FEED" in ASCII. A topic's feeds have a tag of their own, so that its streams can be handled beside them. */
    int TAG_MASK = 0x46454544;

    // The codes of the receiver's application errors.
    int STORE_FAILED = 1;
    int NOT_ACCEPTED = 2;
    int UNREADABLE = 3;

    int LARGE_BYTES = 32 * 1024;

    DssCodec<FeedMessage> CODEC = DssTypes.BYTE_OBJECT.map(FeedMessage::parse, FeedMessage::bytesOf);

    /** The sender's first message. */
    record Open(FeedId feed) implements FeedMessage {}

    /** The format of the values that follow. */
    record Describe(Format format) implements FeedMessage {}

    record Values(long first, int count, long millis, Bytes body) implements FeedMessage {}

    /** Comes before values whose body is above {@link #LARGE_BYTES}, so that the receiver can wait until it has room for them. */
    record Announce(int bytes) implements FeedMessage {}

    /** The feed has ended for good, and its position can go. */
    record Retire() implements FeedMessage {}

    /** The receiver's first message. */
    record Claimed(UUID store, long position) implements FeedMessage {}

    record Stored(long position) implements FeedMessage {}

    /** All before the position is stored and nothing after it, because the feed has been claimed again. */
    record Displaced(long position) implements FeedMessage {}

    /** All before the position is stored, and the rest should go to that URI, or if it is empty to the next receiver. */
    record MoveOn(long position, String uri) implements FeedMessage {}

    /** The call is named after the topic, where that leaves room, so that interceptors and meters can tell whose it is. */
    static CallTopic<FeedMessage, FeedMessage> callFor(Topic<?> topic) {
        int tag = topic.tag() ^ TAG_MASK;
        return topic.name()
                .filter(name -> name.length() <= 250)
                .map(name -> CallTopic.of(name + "#feed", CODEC, CODEC).withTag(tag))
                .orElseGet(() -> CallTopic.of(tag, CODEC, CODEC));
    }

    private static Bytes bytesOf(FeedMessage message) {
        if (message instanceof Values values) {
            return join(
                    start(3).putLong(values.first()).putInt(values.count()).putLong(values.millis()), values.body());
        } else if (message instanceof Open open) {
            return join(start(1), Bytes.copyOf(open.feed().toString().getBytes(UTF_8)));
        } else if (message instanceof Describe describe) {
            return join(
                    start(2).putInt(describe.format().tag()), describe.format().schema());
        } else if (message instanceof Claimed claimed) {
            UUID store = claimed.store();
            ByteBuffer fields =
                    start(5).putLong(store.getMostSignificantBits()).putLong(store.getLeastSignificantBits());
            return join(fields.putLong(claimed.position()), Bytes.EMPTY);
        } else if (message instanceof Announce announce) {
            return join(start(9).putInt(announce.bytes()), Bytes.EMPTY);
        } else if (message instanceof Stored stored) {
            return join(start(6).putLong(stored.position()), Bytes.EMPTY);
        } else if (message instanceof Displaced displaced) {
            return join(start(7).putLong(displaced.position()), Bytes.EMPTY);
        } else if (message instanceof MoveOn move) {
            return join(
                    start(8).putLong(move.position()), Bytes.copyOf(move.uri().getBytes(UTF_8)));
        }
        return join(start(4), Bytes.EMPTY);
    }

    private static ByteBuffer start(int kind) {
        return ByteBuffer.allocate(32).put((byte) kind);
    }

    private static Bytes join(ByteBuffer fields, Bytes rest) {
        byte[] whole = new byte[fields.position() + rest.size()];
        fields.get(0, whole, 0, fields.position());
        rest.copyTo(whole, fields.position());
        return Bytes.copyOf(whole);
    }

    private static FeedMessage parse(Bytes bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes.toArray());
        try {
            int kind = in.get();
            return switch (kind) {
                case 1 -> new Open(FeedId.parse(UTF_8.decode(in).toString()));
                case 2 -> new Describe(new Format(in.getInt(), rest(in)));
                case 3 -> new Values(in.getLong(), in.getInt(), in.getLong(), rest(in));
                case 4 -> new Retire();
                case 5 -> new Claimed(new UUID(in.getLong(), in.getLong()), in.getLong());
                case 6 -> new Stored(in.getLong());
                case 7 -> new Displaced(in.getLong());
                case 8 -> new MoveOn(in.getLong(), UTF_8.decode(in).toString());
                case 9 -> new Announce(in.getInt());
                default -> throw new IllegalArgumentException("a feed has no message of kind " + kind);
            };
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("a feed's message is too short for its kind", e);
        }
    }

    private static Bytes rest(ByteBuffer in) {
        return Bytes.copyOf(in.array(), in.arrayOffset() + in.position(), in.remaining());
    }
}
