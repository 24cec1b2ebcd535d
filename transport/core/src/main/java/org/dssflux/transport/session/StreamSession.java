package org.dssflux.transport.session;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Link;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** A dssflux peer: streams that outlive any one connection, until a goodbye or the resume deadline. */
public final class StreamSession extends Session {
    /** How long a goodbye waits for the peer to close its side. */
    private static final Duration GOODBYE_TIMEOUT = Duration.ofSeconds(2);

    /** A try may fail just as the session gives up, and Reactor would log that as an error which nobody handled. */
    private static final Context IGNORE_LATE_ERRORS =
            Context.of("reactor.onErrorDropped.local", (Consumer<Throwable>) late -> {});

    private final Signal.Terms peerTerms;
    private final StreamTable table;
    private final Signal.@Nullable Welcome welcome;
    private final @Nullable Redial redial;
    private @Nullable Link firstLink;
    private @Nullable StreamConnection connection;
    private Disposable resumeDeadline = Disposables.disposed();
    private Disposable redialling = Disposables.disposed();
    private long attempt;
    private volatile @Nullable PeerException lastFailure;

    /** How the side that dialled gets a new link. */
    public interface Redial {
        /** Tries until it has a link or knows that it never will, telling {@code onFailure} of each failed try. */
        Mono<Link> dial(Consumer<PeerException> onFailure);
    }

    private StreamSession(
            Environment environment,
            Link link,
            Ends ends,
            Signal.Terms peerTerms,
            Signal.@Nullable Welcome welcome,
            @Nullable Redial redial) {
        super(environment, ends, link.wire().loop());
        this.firstLink = link;
        this.peerTerms = peerTerms;
        this.welcome = welcome;
        this.redial = redial;
        this.table = new StreamTable(this, redial != null, peerTerms.maxStreams());
    }

    /** Returns the session of the side that dialled, once it has been welcomed. */
    public static StreamSession dialled(
            Environment environment, Link link, Ends ends, Signal.Welcome welcome, Redial redial) {
        return new StreamSession(environment, link, ends, welcome.terms(), null, redial);
    }

    /** Returns the session of the side that accepts, which sends {@code welcome} on each connection. */
    public static StreamSession accepted(
            Environment environment, Link link, Ends ends, Signal.Hello hello, Signal.Welcome welcome) {
        StreamSession session = new StreamSession(environment, link, ends, hello.terms(), welcome, null);
        session.attempt = hello.attempt();
        return session;
    }

    @Override
    void begin() {
        attach(Objects.requireNonNull(firstLink));
        firstLink = null;
    }

    /** Replaces the connection with one that has shown the token, unless a later one has done so already. */
    public void resume(Link link, Signal.Hello hello) {
        strand.execute(() -> {
            if (hello.attempt() <= attempt) {
                link.close();
                return;
            }
            attempt = hello.attempt();
            reattach(link);
        });
    }

    private void reattach(Link link) {
        if (isEnded()) {
            link.close();
            return;
        }
        counters.reconnects.incrementAndGet();
        LOG.debug("Resuming the session with {}", ends.remote());
        attach(link);
    }

    private void attach(Link link) {
        dropConnection();
        moveTo(link.wire().loop());
        connection = new StreamConnection(this, table, link, peerTerms.silenceMillis());
        connection.start(welcome);
    }

    private void dropConnection() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    void onResumed() {
        resumeDeadline.dispose();
        writeSoon();
        checkIdleSoon();
    }

    void onConnectionLost(PeerException cause) {
        dropConnection();
        lastFailure = cause;
        LOG.debug("Lost the connection to {}: {}", ends.remote(), cause.reason());
        if (resumeDeadline.isDisposed()) {
            resumeDeadline = schedule(environment.limits().resumeTimeout(), () -> giveUp(cause));
        }
        if (redial != null) {
            redialling = redial.dial(failure -> lastFailure = failure)
                    .contextWrite(IGNORE_LATE_ERRORS)
                    .subscribe(
                            link -> strand.execute(() -> reattach(link)), error -> strand.execute(() -> lose(error)));
        }
        checkIdleSoon();
    }

    private void giveUp(PeerException cause) {
        PeerException last = lastFailure;
        String since = last == null || last.reason() == cause.reason() ? "" : "; the last try: " + last.getMessage();
        long millis = environment.limits().resumeTimeout().toMillis();
        lose(new PeerException(
                cause.reason(),
                cause.getMessage() + ", and it was not restored within " + millis + " ms" + since,
                last));
    }

    private void lose(Throwable error) {
        PeerException cause = error instanceof PeerException known
                ? known
                : new PeerException(Reason.CLOSED, error.toString(), error);
        end(cause, true, false, null);
    }

    void onGoodbye(PeerException cause) {
        end(cause, true, cause.reason() == Reason.CLOSED, null);
    }

    void onViolation(PeerException cause) {
        LOG.warn(
                "Ending the session with {}: {}",
                ends.remote(),
                cause.getCause() == null ? cause.getMessage() : Faults.forLog(cause.getCause()));
        end(cause, true, false, goodbye(cause));
    }

    @Override
    void closeIfIdle() {
        if (table.isEmpty()) {
            abort(new PeerException(Reason.CLOSED, "the session was closed"));
        }
    }

    @Override
    void abort(PeerException cause) {
        boolean orderly = cause.reason() == Reason.CLOSED && cause.getCause() == null;
        end(cause, cause.reason() == Reason.RESTARTED, orderly, goodbye(cause));
    }

    private static Signal.Goodbye goodbye(PeerException cause) {
        return Faults.goodbye(cause.reason(), String.valueOf(cause.getMessage()));
    }

    private void end(PeerException cause, boolean drain, boolean orderly, Signal.@Nullable Goodbye goodbye) {
        if (!markEnded(cause)) {
            return;
        }
        resumeDeadline.dispose();
        redialling.dispose();
        StreamConnection last = connection;
        if (last == null || goodbye == null) {
            dropConnection();
            table.endAll(cause, drain);
            announceEnd(orderly ? null : cause);
            return;
        }
        connection = null;
        Mono<Void> finished = last.finish(goodbye);
        Disposable timeout = schedule(GOODBYE_TIMEOUT, last.link::close);
        table.endAll(cause, drain);
        if (!orderly) {
            announceEnd(cause);
        }
        finished.subscribe(null, null, () -> {
            timeout.dispose();
            announceEnd(orderly ? null : cause);
        });
    }

    @Override
    public Mono<Boolean> isAlive(Duration deadline) {
        return Mono.create(sink -> strand.execute(() -> (connection == null ? Mono.<Boolean>empty() : connection.ask())
                .timeout(deadline, Mono.empty(), environment.clock())
                .defaultIfEmpty(false)
                .subscribe(sink::success)));
    }

    /** Returns the number that tells this run of the peer from others with its name. */
    public long peerInstance() {
        return peerTerms.instance();
    }

    @Override
    void open(Call call) {
        table.open(call);
    }

    @Override
    void write() {
        if (connection != null) {
            connection.write();
        }
    }
}
