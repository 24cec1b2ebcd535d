package org.dssflux.codec.datatype;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.datatype.TypeProgram.Element;
import org.dssflux.codec.datatype.TypeProgram.Entry;
import org.dssflux.codec.datatype.TypeProgram.Loop;
import org.jspecify.annotations.Nullable;

/** What Open MPI's commit makes of a {@link TypeProgram}: touching values become raw bytes, whatever their types. */
final class Optimizer {
    private static final int UNROLLED_ROUNDS = 2;

    private final List<Entry> optimized = new ArrayList<>();
    private @Nullable Element run;

    private Optimizer() {}

    static List<Entry> optimize(List<Entry> program) {
        Optimizer optimizer = new Optimizer();
        for (Entry entry : program) {
            if (entry instanceof Loop loop) {
                optimizer.add(loop);
            } else {
                optimizer.absorb((Element) entry);
            }
        }
        optimizer.emitRun();
        return optimizer.optimized;
    }

    private void add(Loop loop) {
        if ((loop.flags() & TypeProgram.CONTIGUOUS) == 0) {
            addScattered(loop);
        } else if (loop.extent() == loop.size()) {
            absorb(raw(loop.times() * loop.size(), loop.first()));
        } else {
            addSpaced(loop);
        }
    }

    /** Adds a loop whose rounds are each contiguous, but do not touch. */
    private void addSpaced(Loop loop) {
        long times = loop.times();
        long first = loop.first();
        if (run != null && run.first() + run.size() == first) {
            absorb(raw(loop.size(), first));
            times--;
            first += loop.extent();
        }
        emitRun();
        if (times > UNROLLED_ROUNDS) {
            optimized.add(new Loop(loop.flags(), times, loop.extent(), loop.size(), List.of(raw(loop.size(), first))));
        } else {
            for (long round = 0; round < times; round++) {
                optimized.add(raw(loop.size(), first + round * loop.extent()));
            }
        }
    }

    private void addScattered(Loop loop) {
        emitRun();
        Element only = loop.body().size() == 1 && loop.body().get(0) instanceof Element element ? element : null;
        if (only != null && only.count() == 1) {
            int flags = only.flags() & ~TypeProgram.CONTIGUOUS;
            optimized.add(new Element(flags, only.kind(), loop.times(), only.first(), loop.extent()));
        } else if (only != null && loop.times() == UNROLLED_ROUNDS) {
            optimized.add(only);
            optimized.add(
                    new Element(only.flags(), only.kind(), only.count(), only.first() + loop.extent(), only.extent()));
        } else {
            optimized.add(new Loop(loop.flags(), loop.times(), loop.extent(), loop.size(), optimize(loop.body())));
        }
    }

    private void absorb(Element next) {
        if (run == null || run.first() + run.size() != next.first()) {
            emitRun();
            run = basic(next.kind(), next.count(), next.first());
        } else if (run.kind() == next.kind()) {
            run = basic(run.kind(), run.count() + next.count(), run.first());
        } else {
            run = raw(run.size() + next.size(), run.first());
        }
    }

    private void emitRun() {
        if (run != null) {
            optimized.add(run);
            run = null;
        }
    }

    private static Element raw(long bytes, long displacement) {
        return basic(Kind.UINT1, bytes, displacement);
    }

    private static Element basic(Kind kind, long count, long displacement) {
        return new Element(TypeProgram.BASIC, kind, count, displacement, kind.size);
    }
}
