package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Frames and signals as {@code docs/protocol.md} gives them, made without any of the library's code. */
final class Raw {
    static final int SIGNAL_TAG = 0x44535346;
    static final int IDENT = 1;
    static final int USER = 4;
    static final int WELCOME = 2;
    static final int GOODBYE = 3;
    static final int RESUME = 4;
    static final int RESUMED = 5;
    static final int OPEN = 6;
    static final int CREDIT = 7;
    static final int STATUS = 8;
    static final int END = 9;
    static final int CLOSE = 10;
    static final int PING = 11;
    static final int PONG = 12;
    static final int RECALL = 13;
    static final int REWOUND = 14;
    static final int ARRIVED = 15;
    static final int OFFER = 16;
    static final int WANTED = 17;
    static final int SCHEMA = 18;
    static final int REPLIES = 19;
    static final int AGREED = 20;
    static final int SLICE_BYTES = 16_384;

    private final ByteOrder order;
    private final int vpid;

    /** Frames go from [[9,0],vpid] to [[7,0],0]. */
    Raw(ByteOrder order, int vpid) {
        this.order = order;
        this.vpid = vpid;
    }

    ByteOrder order() {
        return order;
    }

    byte[] header(int type, int tag, int sequence, int length, String routing) {
        ByteBuffer header =
                ByteBuffer.allocate(64).putInt(16, tag).putInt(24, length).put(28, (byte) type);
        header.put(29, routing.getBytes(StandardCharsets.US_ASCII));
        header.order(order).putInt(0x0009_0000).putInt(vpid).putInt(0x0007_0000).putInt(0);
        return header.putInt(20, sequence).array();
    }

    byte[] ident(String routing) {
        byte[] payload = {0, 1, '4', '.', '0', '.', '0', 0};
        return join(header(IDENT, 0, 0, payload.length, routing), payload);
    }

    byte[] frame(int tag, byte[] payload) {
        return slice(0, tag, payload);
    }

    byte[] slice(int stream, int tag, byte[] payload) {
        return join(header(USER, tag, stream, payload.length, ""), payload);
    }

    byte[] signal(int kind, Object... fields) {
        return frame(SIGNAL_TAG, payload(kind, fields));
    }

    byte[] hello(int version, long attempt, boolean resuming) {
        byte[] token = ByteBuffer.allocate(16).putInt(vpid).array();
        return signal(1, version, 42L, 8, 15_000L, token, attempt, resuming);
    }

    /** The HELLO of a new session that lists these features. */
    byte[] helloWith(long features) {
        return signal(
                1, 1, 42L, 8, 15_000L, ByteBuffer.allocate(16).putInt(vpid).array(), 1L, false, features);
    }

    /** IDENT, HELLO and the empty list of a new session. */
    byte[] greeting() {
        return join(ident("dssflux/1"), hello(1, 1, false), signal(RESUMED));
    }

    byte[] open(int stream, int tag, String schema) {
        return signal(OPEN, stream, tag, false, schema, 0, 0L);
    }

    static byte[] payload(int kind, Object... fields) {
        return join(new byte[] {0, 0, 0, 1, (byte) kind}, items(fields));
    }

    /** Packs an item of count 1 for each Integer, Long, Boolean, String and byte[]. */
    static byte[] items(Object... values) {
        ByteBuf out = Unpooled.buffer();
        for (Object value : values) {
            out.writeInt(1);
            if (value instanceof Integer number) {
                out.writeInt(number);
            } else if (value instanceof Long number) {
                out.writeLong(number);
            } else if (value instanceof Boolean flag) {
                out.writeByte(0x0c).writeBoolean(flag);
            } else {
                byte[] bytes =
                        value instanceof String text ? (text + "\0").getBytes(StandardCharsets.UTF_8) : (byte[]) value;
                out.writeInt(bytes.length).writeBytes(bytes);
            }
        }
        return ByteBufUtil.getBytes(out);
    }

    static byte[] join(byte[]... parts) {
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(parts));
    }
}
