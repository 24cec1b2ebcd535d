package org.dssflux.transport.spring;

import java.time.Duration;
import java.util.function.Supplier;
import org.dssflux.codec.DssException;
import org.dssflux.transport.oob.OobServer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import reactor.util.Logger;
import reactor.util.Loggers;

/** The application's server. It listens once all beans are ready, and drains beside the web server before any is destroyed. */
public final class DssfluxServer implements SmartLifecycle, AutoCloseable {
    private static final Logger LOG = Loggers.getLogger(DssfluxServer.class);

    /** That of Boot's graceful shutdown, whose constant is in a library that only web applications have. */
    private static final int PHASE = DEFAULT_PHASE - 1024;

    private final Supplier<OobServer.Builder> builder;
    private final Duration grace;
    private volatile @Nullable OobServer server;

    /**
     * Creates a server that has not started.
     *
     * @param builder is asked at each start
     * @param grace how long calls in flight may go on when it stops
     */
    public DssfluxServer(Supplier<OobServer.Builder> builder, Duration grace) {
        this.builder = builder;
        this.grace = grace;
    }

    /**
     * Returns the server itself, with its address and its peers.
     *
     * @throws IllegalStateException before the application has started
     */
    public OobServer server() {
        OobServer started = server;
        if (started == null) {
            throw new IllegalStateException("the server starts after all beans have been made");
        }
        return started;
    }

    @Override
    public void start() {
        OobServer.Builder configured = builder.get();
        OobServer started;
        try {
            started = configured.bindNow();
        } catch (DssException e) {
            throw new SetupException("dssflux.server: " + e.getMessage(), e);
        }
        server = started;
        // The event loops are daemons, so without a web server the JVM would end with the main thread.
        Thread keepAlive = new Thread(() -> started.onClose().block(), "dssflux-server");
        keepAlive.setDaemon(false);
        keepAlive.start();
        LOG.info("dssflux is listening on port {}, as {}", started.address().getPort(), started.uri());
    }

    @Override
    public void stop() {
        server().shutdown(grace).block();
    }

    @Override
    public void stop(Runnable callback) {
        server().shutdown(grace).doFinally(signal -> callback.run()).subscribe();
    }

    /** Ends what the graceful shutdown has left. */
    @Override
    public void close() {
        OobServer started = server;
        if (started != null) {
            started.dispose();
        }
    }

    @Override
    public boolean isRunning() {
        OobServer started = server;
        return started != null && !started.isDisposed();
    }

    /** A test context that is paused keeps its port. */
    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
