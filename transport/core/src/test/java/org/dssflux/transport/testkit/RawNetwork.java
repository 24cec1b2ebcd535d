package org.dssflux.transport.testkit;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.NetworkBridge;
import org.dssflux.transport.link.Wire;
import org.dssflux.transport.oob.OobServer;
import reactor.test.scheduler.VirtualTimeScheduler;

/** A server in memory and in virtual time, with connections to it that carry whatever bytes a test writes. */
public final class RawNetwork implements AutoCloseable {
    public final VirtualTimeScheduler clock = VirtualTimeScheduler.create();
    public final OobServer server;
    private final MemoryNetwork network = new MemoryNetwork(clock);

    public RawNetwork(OobServer.Builder builder) {
        server = NetworkBridge.rewire(builder, real -> network)
                .timerScheduler(clock)
                .bindNow();
    }

    public Pipe dial() {
        return new Pipe(network.dial(server.address()).block());
    }

    @Override
    public void close() {
        server.dispose();
        clock.advanceTimeBy(Duration.ofMinutes(1));
    }

    /** Reading fails instead of waiting, because in memory nothing more would come. */
    public static final class Pipe extends InputStream implements Wire.Events {
        private final Wire wire;
        private final ByteBuf input = Unpooled.buffer();
        private boolean ended;

        private Pipe(Wire wire) {
            this.wire = wire;
            wire.start(this);
        }

        public void write(byte[] bytes) {
            wire.write(Unpooled.wrappedBuffer(bytes), null);
        }

        @Override
        public int read() {
            if (!input.isReadable() && !ended) {
                throw new AssertionError("the server has nothing more to say");
            }
            return input.isReadable() ? input.readUnsignedByte() : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            return super.read(target, offset, length);
        }

        @Override
        public void close() {
            wire.close();
        }

        @Override
        public void onBytes(ByteBuf bytes) {
            input.writeBytes(bytes);
            bytes.release();
        }

        @Override
        public void onWritable() {}

        @Override
        public void onEnd(PeerException failure) {
            ended = true;
        }
    }
}
