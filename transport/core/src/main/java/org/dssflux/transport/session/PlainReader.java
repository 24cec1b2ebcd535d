package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.HashMap;
import java.util.Map;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.FrameSplitter;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;
import reactor.util.context.Context;

/** Sorts a plain peer's frames into an inbox per handler, and stops reading while any of them is full. */
final class PlainReader implements FrameSplitter.Parts {
    private final PlainSession session;
    private final Wire wire;
    private final FrameSplitter splitter;

    /** By the tag of the handler's topic. */
    private final Map<Integer, Handler> handlers = new HashMap<>();

    private @Nullable Inbox<?> target;
    private boolean reading = true;

    private record Handler(Inbox<?> inbox, Outgoing work) {}

    PlainReader(PlainSession session, Wire wire) {
        this.session = session;
        this.wire = wire;
        this.splitter = new FrameSplitter(session.ends.nameOrder(), this);
    }

    void read(ByteBuf bytes) {
        while (bytes.isReadable()) {
            splitter.step(bytes);
        }
        // This waits behind the decoding that the bytes have set off, which usually leaves nothing to pause for.
        session.strand.execute(this::adjustReading);
    }

    @Override
    public void onHeader(FrameHeader header, byte[] bytes) {
        int limit = session.environment.limits().maxFrameBytes();
        if (header.length() > limit) {
            throw Faults.violation("expected a frame of at most " + limit + " bytes, found one of " + header.length());
        }
        target = null;
        Route<?, ?> route = header.tag() == Topic.RESERVED_TAG ? null : session.route(header.tag());
        if (route == null || route.reply() != null) {
            session.countUnhandled(header.tag());
            return;
        }
        Handler handler = handlers.get(route.topic().tag());
        Inbox<?> inbox = handler != null ? handler.inbox() : start(route);
        if (inbox.isSettled()) {
            session.countUnhandled(header.tag());
            if (!session.isClosing()) {
                session.beginClose(session.environment.limits().closeTimeout());
            }
            return;
        }
        target = inbox;
        inbox.append(Unpooled.wrappedBuffer(bytes));
    }

    @Override
    public void onPayload(ByteBuf piece) {
        if (target != null) {
            target.append(piece);
        }
    }

    @Override
    public void onFrameEnd() {}

    private <Q> Inbox<Q> start(Route<Q, ?> route) {
        Budget budget = session.environment.budget();
        Budget.Account account = budget.reserve();
        if (account == null) {
            throw new PeerException(PeerException.Reason.BUSY, budget.describeExhausted());
        }
        Inbox<Q> inbox = new Inbox<>(session, route.topic(), account);
        inbox.onChange(this::adjustReading);
        Outgoing work = Outgoing.after(session, route.topic(), session.run(route, inbox));
        inbox.onLateFault(work::fail);
        handlers.put(route.topic().tag(), new Handler(inbox, work));
        work.start(Context.empty(), () -> onWorkChanged(route, inbox, work));
        return inbox;
    }

    private void onWorkChanged(Route<?, ?> route, Inbox<?> inbox, Outgoing work) {
        work.poll();
        if (!work.isDrained()) {
            return;
        }
        Throwable error = work.error();
        if (error == null) {
            if (!session.isEnded()) {
                session.onHandlerEnded();
            }
            return;
        }
        String what = "the handler of " + route.topic() + " failed";
        String closing = "Closing the connection to " + session.ends.remote() + ": " + what;
        if (!inbox.failedWith(error) || (error instanceof DssFormatException && error.getCause() != null)) {
            Logs.warn(closing, error);
        } else if (!session.isEnded()) {
            Session.LOG.warn("{}: {}", closing, Faults.forLog(error));
        }
        session.lose(new PeerException(PeerException.Reason.CLOSED, what, error));
    }

    private void adjustReading() {
        boolean room = true;
        for (Handler handler : handlers.values()) {
            room &= handler.inbox().buffered() < Limits.INITIAL_WINDOW_BYTES;
        }
        if (room != reading) {
            reading = room;
            wire.setReading(room);
        }
    }

    boolean isInsideFrame() {
        return splitter.isInsideFrame();
    }

    boolean isIdle() {
        return handlers.values().stream().allMatch(handler -> handler.work().isDrained());
    }

    void complete() {
        handlers.values().forEach(handler -> handler.inbox().end(null));
    }

    /** Delivers what has arrived, and then the error. A handler that takes too long over that is stopped. */
    void fail(PeerException cause) {
        handlers.values().forEach(handler -> handler.inbox().end(lost(handler, cause)));
        if (!isIdle()) {
            session.schedule(session.environment.limits().resumeTimeout(), () -> abort(cause));
        }
    }

    void abort(PeerException cause) {
        for (Handler handler : handlers.values()) {
            handler.inbox().abort(() -> lost(handler, cause));
            session.strand.execute(handler.work()::cancel);
        }
    }

    private StreamException lost(Handler handler, PeerException cause) {
        return Faults.lost(session.ends.remote(), cause, true, handler.inbox().progress());
    }
}
