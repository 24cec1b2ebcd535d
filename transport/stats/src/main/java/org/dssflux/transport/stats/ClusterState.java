package org.dssflux.transport.stats;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.JobStep;

/**
 * What a collector knows at one moment.
 *
 * @param agents how many agents are reporting
 * @param up the latest report of each host that is up, with the ranks of all its agents, each once
 * @param down the last report of each host whose agents have missed three reports, and have not said that they stop
 * @param past for each step that has ranks or a recent out-of-memory kill, what those of the hosts that are up do not show
 */
public record ClusterState(int agents, List<HostReport> up, List<HostReport> down, Map<JobStep, Past> past) {
    /** Copies the lists and the map. */
    public ClusterState {
        up = List.copyOf(up);
        down = List.copyOf(down);
        past = Map.copyOf(past);
    }

    /**
     * What a collector has seen of a step since it started.
     *
     * @param cpuTime that of ranks which have ended, or whose hosts are no longer up
     * @param oomKills how far the counts of its ranks' cgroups have risen
     */
    public record Past(Duration cpuTime, long oomKills) {
        /** For a step that has none. */
        public static final Past NONE = new Past(Duration.ZERO, 0);

        Past plus(Past other) {
            return new Past(
                    Duration.ofMillis(cpuTime.toMillis() + other.cpuTime.toMillis()), oomKills + other.oomKills);
        }
    }
}
