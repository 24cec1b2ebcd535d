package org.dssflux.cli.top;

import java.util.Optional;
import org.dssflux.cli.ranks.RankSnapshot;

/** Where {@code top} gets its ranks. */
interface Source extends AutoCloseable {
    /** Samples every rank once, and blocks until that is done. Empty once the job has ended. */
    Optional<RankSnapshot> poll();

    @Override
    default void close() {}
}
