package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Lets readers see one segment, or the whole registry, as it was at a moment while writers go on.
 *
 * <p>A reader takes a {@link Pin}, which starts a new <i>epoch</i>. Whatever is made notes its epoch as {@code born}. A
 * writer changes in place what no pin sees. Anything else it replaces and {@linkplain #retire retires}, and the old
 * version counts in the {@link Holdings} until the last pin that sees it has gone.
 */
final class Timeline {
    /** An old version, which the pins from {@code born} up to but not including {@code died} see. */
    private record Relic(Timeline home, long born, long died, long weight, Runnable forget) {}

    /** A moment that stays readable while it is held. */
    final class Pin extends Held {
        final long epoch = whole.epoch++;
        private final long retiredBefore = retired;
        /** The old versions that no later pin sees. */
        private final List<Relic> relics = new ArrayList<>();

        private Pin() {
            super(2 * Weights.ITEM);
        }

        @Override
        public long burden() {
            return weight + retired - retiredBefore;
        }

        @Override
        void freed() {
            pins.remove(epoch);
            newestPin = pins.isEmpty() ? NONE : pins.lastKey();
            for (Relic relic : relics) {
                if (!relic.home().keep(relic)) {
                    relic.forget().run();
                    holdings.addOldVersions(-relic.weight());
                }
            }
            relics.clear();
        }
    }

    private static final long NONE = -1;

    /** What the note of an old version takes itself. */
    private static final long RELIC = 48;

    final Holdings holdings;
    private final Timeline whole;
    private final NavigableMap<Long, Pin> pins = new TreeMap<>();
    private volatile long newestPin = NONE;
    private long epoch;
    private long retired;

    /** Creates the timeline of a whole registry. */
    Timeline(Holdings holdings) {
        this.holdings = holdings;
        this.whole = this;
    }

    /** Creates that of a segment. Pins of the whole see it too, but its own see no other segment. */
    Timeline(Timeline whole) {
        this.holdings = whole.holdings;
        this.whole = whole;
    }

    long now() {
        return whole.epoch;
    }

    /** Pins the present. The pin goes with the request under way, unless a reader holds it by then. */
    Pin pin() {
        synchronized (holdings) {
            Pin pin = new Pin();
            pins.put(pin.epoch, pin);
            newestPin = pin.epoch;
            holdings.holdForRequest(pin);
            return pin;
        }
    }

    /** Tells whether a pin sees something that is still in use. */
    boolean isSeen(long born) {
        return born <= newestPin || born <= whole.newestPin;
    }

    /** Notes that something has gone out of use. */
    void retire(long born, long weight) {
        retire(born, weight, () -> {});
    }

    /** The same; {@code forget} runs once no pin sees it, which may be at once. */
    void retire(long born, long weight, Runnable forget) {
        if (!isSeen(born)) {
            forget.run();
            return;
        }
        synchronized (holdings) {
            Relic relic = new Relic(this, born, now(), weight + RELIC, forget);
            if (keep(relic)) {
                holdings.addOldVersions(relic.weight());
                retired += relic.weight();
                whole.retired += whole == this ? 0 : relic.weight();
            } else {
                forget.run();
            }
        }
    }

    /** Gives a relic to the newest pin that sees it, if there is one. */
    private boolean keep(Relic relic) {
        Map.Entry<Long, Pin> own = pins.lowerEntry(relic.died());
        Map.Entry<Long, Pin> general = whole.pins.lowerEntry(relic.died());
        Map.Entry<Long, Pin> newest =
                own == null || (general != null && general.getKey() > own.getKey()) ? general : own;
        if (newest == null || newest.getKey() < relic.born()) {
            return false;
        }
        newest.getValue().relics.add(relic);
        return true;
    }
}
