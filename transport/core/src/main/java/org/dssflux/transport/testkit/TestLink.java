package org.dssflux.transport.testkit;

import com.google.errorprone.annotations.CheckReturnValue;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.link.NetworkBridge;
import org.dssflux.transport.link.Wire;
import org.dssflux.transport.oob.OobBuilder;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.test.scheduler.VirtualTimeScheduler;

/**
 * A network for tests that splits, stalls and cuts on command. Its faults apply to every connection that is dialled
 * through it, in both directions and from the handshake's first byte. Thread-safe.
 *
 * <p>In memory there are no sockets and no threads: when a call returns, all that it set off has happened, and time
 * passes only through {@link #clock()}. So an endless source needs a subscriber with limited demand there.
 */
public final class TestLink implements AutoCloseable {
    private final FaultPlan plan = new FaultPlan();
    private final Set<FaultyWire> wires = Collections.synchronizedSet(new LinkedHashSet<>());
    private final @Nullable VirtualTimeScheduler clock;
    private final @Nullable MemoryNetwork memory;

    /** Links that share a network in memory each have faults of their own. */
    TestLink(@Nullable VirtualTimeScheduler clock, @Nullable MemoryNetwork memory) {
        this.clock = clock;
        this.memory = memory;
    }

    /** Returns a link in memory, in virtual time. */
    public static TestLink inMemory() {
        VirtualTimeScheduler clock = VirtualTimeScheduler.create();
        return new TestLink(clock, new MemoryNetwork(new LenientClock(clock)));
    }

    /** Returns a link over real sockets, in real time. */
    public static TestLink overLoopback() {
        return new TestLink(null, null);
    }

    /** Returns a builder whose server or client is on this link. In memory that replaces its {@code timerScheduler}. */
    @CheckReturnValue
    public <B extends OobBuilder<B>> B attach(B builder) {
        B wired = NetworkBridge.rewire(builder, real -> new Faulty(memory != null ? memory : real));
        return clock == null ? wired : wired.timerScheduler(new LenientClock(clock));
    }

    /**
     * Returns the virtual clock, to advance or to give to {@code StepVerifier.withVirtualTime}.
     *
     * @throws IllegalStateException over loopback
     */
    public VirtualTimeScheduler clock() {
        if (clock == null) {
            throw new IllegalStateException("a link over loopback runs in real time; use TestLink.inMemory()");
        }
        return clock;
    }

    /** From now on passes bytes in pieces of at most this size. */
    public void split(int pieceBytes) {
        if (pieceBytes < 1) {
            throw new IllegalArgumentException("a piece takes at least one byte, but got " + pieceBytes);
        }
        plan.pieceBytes = pieceBytes;
    }

    /** Passes nothing until {@link #restore}, and tells nobody: each end sees a silent peer. */
    public void stall() {
        plan.stalled = true;
        openWires().forEach(FaultyWire::refresh);
    }

    /** Cuts every connection now. The peers may connect again. */
    public void cut() {
        plan.cutsMade.incrementAndGet();
        openWires().forEach(FaultyWire::cut);
    }

    /** Cuts the connection on which the byte after {@code bytes} more would pass. Further calls queue up behind this one. */
    public void cutAfter(Direction direction, long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a cut comes after 0 or more bytes, but got " + bytes);
        }
        plan.cutAfter(direction, bytes);
    }

    /** Cuts every connection, and refuses new ones until {@link #restore}. */
    public void takeDown() {
        plan.down = true;
        cut();
    }

    /** Ends a stall or an outage. What a stall held back is passed on. */
    public void restore() {
        plan.down = false;
        plan.stalled = false;
        openWires().forEach(FaultyWire::refresh);
    }

    /** Returns the bytes that have passed one way. */
    public long bytes(Direction direction) {
        return plan.passed(direction);
    }

    /** Returns how often the link has been cut. */
    public int cuts() {
        return plan.cutsMade.get();
    }

    /** Returns the number of connections that are open. */
    public int connections() {
        return wires.size();
    }

    /** Does {@link #takeDown}, which releases whatever the link holds. */
    @Override
    public void close() {
        takeDown();
    }

    boolean isInMemory() {
        return memory != null;
    }

    private List<FaultyWire> openWires() {
        return new ArrayList<>(wires);
    }

    private final class Faulty implements Network {
        private final Network network;

        Faulty(Network network) {
            this.network = network;
        }

        @Override
        public Mono<List<InetSocketAddress>> resolve(InetSocketAddress address) {
            return network.resolve(address);
        }

        @Override
        public Mono<Wire> dial(InetSocketAddress address) {
            return Mono.defer(() -> plan.down
                    ? Mono.error(new PeerException(PeerException.Reason.UNREACHABLE, "the link is down"))
                    : network.dial(address).map(wire -> {
                        FaultyWire faulty = new FaultyWire(wire, plan, wires::remove);
                        wires.add(faulty);
                        if (plan.down) {
                            faulty.cut();
                        }
                        return faulty;
                    }));
        }

        @Override
        public Mono<Listener> listen(InetSocketAddress address, Consumer<Wire> accept) {
            return network.listen(address, accept);
        }
    }
}
