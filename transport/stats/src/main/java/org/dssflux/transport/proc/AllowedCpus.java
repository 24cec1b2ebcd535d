package org.dssflux.transport.proc;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The CPUs that one rank's working threads may use. Each thread has its own set: OpenMP binds the first thread to one core
 * of many, and a library's idle thread may never have been bound. Threads are many, so they are read only now and then.
 */
final class AllowedCpus {
    /** A thread or process works if it has at least this fraction of the busiest one's time. */
    private static final int WORKING_FRACTION = 20;

    private static final int LONGEST_PAUSE_ROUNDS = 64;
    private static final int MAX_THREADS = 1024;

    private final ProcReader reader;
    private final BitSet online;

    private CpuSet cpus = CpuSet.UNKNOWN;
    private String firstThreads = "";
    private long pause;
    private long nextRound;

    /** No CPUs online means that they are unknown. */
    AllowedCpus(ProcReader reader, BitSet online) {
        this.reader = reader;
        this.online = online;
    }

    CpuSet get() {
        return cpus;
    }

    void read(KnownProcess busiest, List<KnownProcess> members, long round) {
        boolean changed = !busiest.status.cpus().equals(firstThreads);
        if (!changed && round < nextRound) {
            return;
        }
        BitSet all = new CpuSet(busiest.status.cpus()).toBitSet();
        for (KnownProcess member : members) {
            if (works(member.task.ownTicks(), busiest.task.ownTicks())) {
                all.or(new CpuSet(member.status.cpus()).toBitSet());
                if (member.task.threads() > 1 && !coversHost(all)) {
                    addThreads(member, all);
                }
            }
        }
        // The kernel also lists CPUs that could be plugged in.
        if (all.intersects(online)) {
            all.and(online);
        }
        cpus = CpuSet.of(all);
        firstThreads = busiest.status.cpus();
        pause = changed ? 1 : Math.min(2 * pause + 1, LONGEST_PAUSE_ROUNDS + busiest.pid % LONGEST_PAUSE_ROUNDS);
        nextRound = round + pause;
    }

    private boolean coversHost(BitSet some) {
        return !online.isEmpty() && online.stream().allMatch(some::get);
    }

    private void addThreads(KnownProcess process, BitSet all) {
        Map<Path, Long> ticks = new HashMap<>();
        process.threads().stream()
                .limit(MAX_THREADS)
                .forEach(thread ->
                        KnownProcess.task(reader, thread).ifPresent(task -> ticks.put(thread, task.ownTicks())));
        long most = ticks.values().stream().max(Long::compare).orElse(0L);
        ticks.forEach((thread, used) -> {
            if (works(used, most)) {
                String list = KnownProcess.Status.parse(reader.read(thread.resolve("status")))
                        .cpus();
                all.or(new CpuSet(list).toBitSet());
            }
        });
    }

    private static boolean works(long ticks, long most) {
        return ticks > 0 && ticks * WORKING_FRACTION >= most;
    }
}
