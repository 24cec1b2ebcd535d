package org.dssflux.transport.registry;

import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.registry.engine.Engine;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * A registry's state, in this process's memory. It holds no thread and needs no closing.
 *
 * <p>An in-process request runs on the thread that subscribes. Streams deliver on Reactor's bounded elastic
 * scheduler, so a subscriber that blocks holds up no writer.
 */
public final class RegistryStore {
    private final Engine engine;
    private final long maxBacklog;
    private final Scheduler timer;

    private RegistryStore(RegistryLimits limits, Scheduler timer) {
        this.engine = new Engine(limits);
        this.maxBacklog = limits.maxQueuedBytes();
        this.timer = timer;
    }

    /** Creates an empty registry with the default limits. */
    public static RegistryStore create() {
        return create(RegistryLimits.defaults());
    }

    /** Creates an empty registry. */
    public static RegistryStore create(RegistryLimits limits) {
        return create(limits, Schedulers.parallel());
    }

    /** Creates an empty registry whose barriers and waiting reads keep their time on this scheduler. */
    public static RegistryStore create(RegistryLimits limits, Scheduler timer) {
        return new RegistryStore(limits, timer);
    }

    /** Starts a session for code in this process, which dumps call LOCAL. */
    public Registry open() {
        return open(null, Pace.APART);
    }

    /** Starts a session on behalf of a process, under the name that dumps and the cleanup of a process go by. */
    public Registry open(ProcessName process) {
        return open(process, Pace.APART);
    }

    LocalRegistry open(@Nullable ProcessName process, Pace pace) {
        return new LocalRegistry(engine, engine.open(process), maxBacklog, pace, timer);
    }
}
