package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.function.Supplier;

/** A result, or a piece of one, that any number of readers can walk, each at its own pace. */
public final class Parcel<T> extends Held {
    private final List<? extends Held> contents;
    private final long backlog;
    private final Supplier<Walk<T>> walks;

    Parcel(long weight, List<? extends Held> contents, long backlog, Supplier<Walk<T>> walks) {
        super(weight);
        this.contents = contents;
        this.backlog = backlog;
        this.walks = walks;
    }

    /** Returns one that gives the values of these in turn. */
    static <T> Parcel<T> concat(List<Parcel<T>> pieces) {
        return pieces.size() == 1
                ? pieces.get(0)
                : new Parcel<>(Weights.ITEM, pieces, backlogOf(pieces), () -> walk(pieces));
    }

    static <T> Walk<T> walk(List<Parcel<T>> pieces) {
        return pieces.size() == 1 ? pieces.get(0).walk() : Walk.over(pieces).flatMap(Parcel::walk);
    }

    static <T> long backlogOf(List<Parcel<T>> pieces) {
        long backlog = 0;
        for (Parcel<T> piece : pieces) {
            backlog += piece.backlog;
        }
        return backlog;
    }

    /** Starts a walk, which is valid while this is {@linkplain Holdings#hold held}. It needs no lock. */
    public Walk<T> walk() {
        return walks.get();
    }

    /** Returns what it adds to a subscriber's backlog. What the subscriber reads from the store adds nothing. */
    public long backlog() {
        return backlog;
    }

    @Override
    List<? extends Held> contents() {
        return contents;
    }
}
