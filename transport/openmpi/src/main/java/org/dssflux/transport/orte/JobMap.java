package org.dssflux.transport.orte;

import org.jspecify.annotations.Nullable;

/**
 * How a job's ranks were placed (MAP). The policies are bit fields that differ between releases.
 *
 * @param requestedMapper the mapper asked for, if any
 * @param mapper the mapper used, if any
 * @param mapping the mapping policy
 * @param ranking the ranking policy
 * @param binding the binding policy
 * @param processesPerResource the {@code ppr} pattern, if any
 * @param cpusPerRank the CPUs of each rank, or 0
 * @param display whether mpirun prints the map
 * @param nodeCount the number of nodes used
 */
public record JobMap(
        @Nullable String requestedMapper,
        @Nullable String mapper,
        int mapping,
        int ranking,
        int binding,
        @Nullable String processesPerResource,
        short cpusPerRank,
        boolean display,
        long nodeCount) {}
