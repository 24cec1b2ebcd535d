package org.dssflux.transport.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.internal.Headers;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;

/**
 * A wire through its two lives: first a few small frames are asked for one by one, then a session takes it over,
 * with whatever arrived early.
 */
public final class Link implements Wire.Events {
    private static final int MAX_HANDSHAKE_BYTES = 4096;
    private static final int TYPE_OFFSET = 28;

    private final Wire wire;
    private final Sinks.Empty<Void> closed = Sinks.empty();
    private volatile Wire.@Nullable Events session;

    // Only the loop touches these.
    private ByteBuf early = Unpooled.wrappedBuffer(new byte[0]);
    private @Nullable MonoSink<Frame> reader;
    private @Nullable Strand strand;
    private boolean ended;
    private boolean finishing;
    private @Nullable PeerException failure;

    private Link(Wire wire) {
        this.wire = wire;
    }

    /** Starts reading from a wire. */
    public static Link over(Wire wire) {
        Link link = new Link(wire);
        wire.start(link);
        return link;
    }

    /** Returns an address as people write it. */
    public static String describe(InetSocketAddress address) {
        return NetUtil.toSocketAddressString(address.getHostString(), address.getPort());
    }

    /** Returns the wire, to write to. */
    public Wire wire() {
        return wire;
    }

    /** Writes a frame with one write: a daemon freezes on half a first header. */
    public void send(Frame frame, ByteOrder nameOrder) {
        wire.write(Unpooled.wrappedBuffer(concat(frame.header().toBytes(nameOrder), frame.payload())), null);
    }

    private static byte[] concat(byte[] header, Bytes payload) {
        byte[] whole = Arrays.copyOf(header, header.length + payload.size());
        payload.copyTo(whole, header.length);
        return whole;
    }

    /** Emits the next handshake frame, with its names read as little-endian. */
    public Mono<Frame> receive() {
        return Mono.create(sink -> wire.loop().execute(() -> {
            reader = sink;
            wire.setReading(true);
            offerFrame();
        }));
    }

    private void offerFrame() {
        MonoSink<Frame> sink = reader;
        if (sink == null) {
            return;
        }
        Frame frame;
        try {
            frame = takeFrame();
        } catch (PeerException e) {
            reader = null;
            sink.error(e);
            return;
        }
        if (frame != null) {
            reader = null;
            sink.success(frame);
        }
    }

    private @Nullable Frame takeFrame() {
        if (early.readableBytes() >= FrameHeader.BYTES) {
            FrameHeader header = handshakeHeader(ByteBufUtil.getBytes(early, early.readerIndex(), FrameHeader.BYTES));
            if (early.readableBytes() >= FrameHeader.BYTES + header.length()) {
                ByteBuf payload = early.skipBytes(FrameHeader.BYTES).readSlice(header.length());
                return new Frame(header, Bytes.copyOf(ByteBufUtil.getBytes(payload)));
            }
        }
        // Another protocol's greeting or request is often shorter than a header.
        if (early.readableBytes() > TYPE_OFFSET && !isFrameType(early.getByte(early.readerIndex() + TYPE_OFFSET))) {
            throw otherProtocol();
        }
        if (ended) {
            throw failure != null
                    ? failure
                    : new PeerException(Reason.CLOSED, "the connection was closed in the handshake");
        }
        return null;
    }

    private static FrameHeader handshakeHeader(byte[] bytes) {
        try {
            FrameHeader header = Headers.parse(bytes, ByteOrder.LITTLE_ENDIAN, 0);
            if (header.length() <= MAX_HANDSHAKE_BYTES) {
                return header;
            }
        } catch (DssFormatException notAHeader) {
            // Reported below, like a length that no handshake has.
        }
        throw otherProtocol();
    }

    private static boolean isFrameType(int code) {
        return code >= 1 && code <= FrameType.values().length;
    }

    private static PeerException otherProtocol() {
        return new PeerException(Reason.OTHER_PROCESS, "the other end does not speak Open MPI's out-of-band protocol");
    }

    /** Hands all further events, and the bytes that came early, to a session on its strand. */
    public void attach(Strand sessionStrand, Wire.Events events) {
        session = events;
        wire.loop().execute(() -> {
            strand = sessionStrand;
            wire.setReading(true);
            ByteBuf first = early;
            early = Unpooled.EMPTY_BUFFER;
            onBytes(first);
            onWritable();
            if (ended) {
                forward(current -> current.onEnd(failure));
            }
        });
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        if (strand != null) {
            strand.executeHere(() -> {
                Wire.Events current = session;
                if (current != null) {
                    current.onBytes(bytes);
                } else {
                    bytes.release();
                }
            });
            return;
        }
        if (!finishing) {
            // A plain array, so that a link which nobody takes over has nothing to release.
            early = Unpooled.wrappedBuffer(
                    concat(ByteBufUtil.getBytes(early), Bytes.copyOf(ByteBufUtil.getBytes(bytes))));
        }
        bytes.release();
        offerFrame();
        if (reader == null && !finishing && early.readableBytes() > MAX_HANDSHAKE_BYTES) {
            wire.setReading(false);
        }
    }

    @Override
    public void onWritable() {
        forward(Wire.Events::onWritable);
    }

    @Override
    public void onEnd(@Nullable PeerException cause) {
        ended = true;
        failure = cause;
        offerFrame();
        forward(current -> current.onEnd(cause));
        if (finishing) {
            close();
        }
    }

    private void forward(Consumer<Wire.Events> event) {
        if (strand != null) {
            strand.executeHere(() -> {
                Wire.Events current = session;
                if (current != null) {
                    event.accept(current);
                }
            });
        }
    }

    /**
     * Ends the output, discards input to its end, and then closes, because closing with input unread would destroy
     * what was written last. The result completes then; {@link #close} cuts it short.
     */
    public Mono<Void> finish() {
        session = null;
        wire.shutdownOutput();
        wire.loop().execute(() -> {
            finishing = true;
            wire.setReading(true);
            if (ended) {
                close();
            }
        });
        return closed.asMono();
    }

    /** Closes at once. The session hears no more of this link. */
    public void close() {
        session = null;
        wire.close();
        closed.tryEmitEmpty();
    }
}
