package org.dssflux.transport.testkit;

import io.netty.buffer.ByteBuf;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.Loop;
import org.dssflux.transport.link.Strand;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;

/** A dialler's wire with the plan's faults applied to both directions. */
final class FaultyWire implements Wire, Wire.Events {
    private final Wire wire;
    private final FaultPlan plan;
    private final Consumer<FaultyWire> onClosed;
    private final Strand output = new Strand();

    /** What a stall holds back. The output's strand owns the first, and the loop the second. */
    private final Queue<Runnable> heldOutput = new ArrayDeque<>();

    private final Queue<Runnable> heldInput = new ArrayDeque<>();
    private volatile boolean isCut;
    private @Nullable Events events;
    private boolean wantsToRead = true;
    private boolean ended;

    FaultyWire(Wire wire, FaultPlan plan, Consumer<FaultyWire> onClosed) {
        this.wire = wire;
        this.plan = plan;
        this.onClosed = onClosed;
    }

    /** Applies a change of the plan. */
    void refresh() {
        output.execute(() -> release(heldOutput));
        loop().execute(() -> {
            wire.setReading(wantsToRead && !plan.stalled);
            release(heldInput);
            onWritable();
        });
    }

    void cut() {
        isCut = true;
        wire.close();
        onClosed.accept(this);
        refresh();
        loop().execute(() -> end(new PeerException(PeerException.Reason.RESET, "the connection was reset")));
    }

    private void release(Queue<Runnable> held) {
        while (!held.isEmpty() && (isCut || !plan.stalled)) {
            held.remove().run();
        }
    }

    private void passOut(Runnable action) {
        output.execute(() -> {
            heldOutput.add(action);
            release(heldOutput);
        });
    }

    private void passIn(Runnable action) {
        heldInput.add(action);
        release(heldInput);
    }

    /** Passes a buffer on in the plan's pieces, as far as the next cut, and releases it. */
    private boolean transfer(Direction direction, ByteBuf bytes, Consumer<ByteBuf> target) {
        while (bytes.isReadable() && !isCut) {
            int piece = plan.admit(direction, bytes.readableBytes());
            if (piece == 0) {
                cut();
            } else {
                target.accept(bytes.readRetainedSlice(piece));
            }
        }
        boolean whole = !bytes.isReadable();
        bytes.release();
        return whole;
    }

    @Override
    public void start(Events receiver) {
        loop().execute(() -> events = receiver);
        wire.start(this);
    }

    @Override
    public void write(ByteBuf bytes, @Nullable Consumer<Boolean> written) {
        passOut(() -> {
            boolean whole = transfer(
                    Direction.TO_SERVER, bytes, piece -> wire.write(piece, bytes.isReadable() ? null : written));
            if (!whole && written != null) {
                written.accept(false);
            }
        });
    }

    @Override
    public boolean isWritable() {
        return !plan.stalled && !isCut && wire.isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        loop().execute(() -> {
            wantsToRead = reading;
            wire.setReading(reading && !plan.stalled);
        });
    }

    @Override
    public void shutdownOutput() {
        passOut(wire::shutdownOutput);
    }

    @Override
    public void close() {
        // Across a stalled link, not even a close gets through.
        passOut(() -> {
            wire.close();
            onClosed.accept(this);
        });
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

    @Override
    public void onBytes(ByteBuf bytes) {
        passIn(() -> transfer(
                Direction.TO_CLIENT,
                bytes,
                piece -> Objects.requireNonNull(events).onBytes(piece)));
    }

    @Override
    public void onWritable() {
        if (events != null && isWritable()) {
            events.onWritable();
        }
    }

    @Override
    public void onEnd(@Nullable PeerException failure) {
        passIn(() -> end(failure));
    }

    private void end(@Nullable PeerException failure) {
        if (!ended && events != null) {
            ended = true;
            events.onEnd(failure);
        }
    }
}
