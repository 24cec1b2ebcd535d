package org.dssflux.transport.report;

import java.util.List;

/**
 * Something about a job that its owner should know.
 *
 * @param kind what it is
 * @param ranks whom it concerns; none if that is not known
 * @param text a sentence or two of English, with the figures. It may hold names that the job chose
 */
public record Finding(Kind kind, List<RankUsage> ranks, String text) {
    /** Copies the list. */
    public Finding {
        ranks = List.copyOf(ranks);
    }

    /** The kinds, the gravest first. */
    public enum Kind {
        /** The kernel killed a process for lack of memory. */
        OUT_OF_MEMORY,
        /** A cgroup or a host was nearly full. */
        NEAR_MEMORY_LIMIT,
        /** A rank ended well before most of its step. */
        ENDED_EARLY,
        /** A rank did no work, or stopped working. */
        IDLE,
        /** Ranks had to wait for a CPU. */
        CROWDED,
        /** Some ranks worked much more, or less, than most. */
        IMBALANCE,
        /** A rank's memory rose to the end. */
        MEMORY_GROWTH,
        /** A rank briefly held much more memory than usual. */
        MEMORY_SPIKE
    }
}
