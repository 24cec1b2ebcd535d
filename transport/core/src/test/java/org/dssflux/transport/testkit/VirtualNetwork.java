package org.dssflux.transport.testkit;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dssflux.transport.link.Loop;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.NetworkBridge;
import org.dssflux.transport.link.Wire;
import org.dssflux.transport.oob.OobBuilder;
import reactor.core.publisher.Mono;
import reactor.test.scheduler.VirtualTimeScheduler;

/** One network in memory and in virtual time, on which each process has a link with faults of its own. */
public final class VirtualNetwork {
    public final VirtualTimeScheduler clock = VirtualTimeScheduler.create();
    private final MemoryNetwork network = new MemoryNetwork(clock);

    public TestLink newLink() {
        return new TestLink(clock, network);
    }

    /** Runs the actions as one task of the network's loop, so that none sees the effects of those before it. */
    public void atOnce(Runnable actions) {
        network.execute(actions);
    }

    /** Returns a builder whose connections carry so many bytes a second each way, behind buffers without limit. */
    public <B extends OobBuilder<B>> B attachSlowly(B builder, long bytesPerSecond, Duration roundTrip) {
        return NetworkBridge.rewire(builder.timerScheduler(clock), real -> new Network() {
            @Override
            public Mono<List<InetSocketAddress>> resolve(InetSocketAddress address) {
                return network.resolve(address);
            }

            @Override
            public Mono<Wire> dial(InetSocketAddress address) {
                return network.dial(address).map(wire -> new SlowWire(wire, bytesPerSecond, roundTrip));
            }

            @Override
            public Mono<Listener> listen(InetSocketAddress address, Consumer<Wire> accept) {
                return network.listen(address, wire -> accept.accept(new SlowWire(wire, bytesPerSecond, roundTrip)));
            }
        });
    }

    private static final class SlowWire implements Wire {
        private static final int PACKET_BYTES = 8 * 1024;

        private final Wire wire;
        private final long bytesPerSecond;
        private final long delayNanos;
        private long busyUntil;

        SlowWire(Wire wire, long bytesPerSecond, Duration roundTrip) {
            this.wire = wire;
            this.bytesPerSecond = bytesPerSecond;
            this.delayNanos = roundTrip.toNanos() / 2;
        }

        private void carry(int bytes, Runnable onArrival) {
            long now = loop().nanos();
            busyUntil = Math.max(busyUntil, now) + 1 + bytes * 1_000_000_000L / bytesPerSecond;
            loop().schedule(onArrival, Duration.ofNanos(busyUntil - now + delayNanos));
        }

        @Override
        public void write(ByteBuf bytes, Consumer<Boolean> written) {
            while (bytes.isReadable()) {
                byte[] packet = new byte[Math.min(PACKET_BYTES, bytes.readableBytes())];
                bytes.readBytes(packet);
                carry(packet.length, () -> wire.write(Unpooled.wrappedBuffer(packet), null));
            }
            bytes.release();
            if (written != null) {
                written.accept(true);
            }
        }

        @Override
        public boolean isWritable() {
            return true;
        }

        @Override
        public void shutdownOutput() {
            carry(0, wire::shutdownOutput);
        }

        @Override
        public void close() {
            carry(0, wire::close);
        }

        @Override
        public void start(Events events) {
            wire.start(events);
        }

        @Override
        public void setReading(boolean reading) {
            wire.setReading(reading);
        }

        @Override
        public Loop loop() {
            return wire.loop();
        }

        @Override
        public Optional<InetSocketAddress> localAddress() {
            return wire.localAddress();
        }

        @Override
        public InetSocketAddress remoteAddress() {
            return wire.remoteAddress();
        }

        @Override
        public Optional<X509Certificate> certificate() {
            return wire.certificate();
        }
    }
}
