package org.dssflux.transport.registry.engine;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.jspecify.annotations.Nullable;

/** The open barriers. Each member is told of each arrival, so the last arrival also ends the exchange of data. */
final class Barriers {
    private static final int MOST_NAMED = 20;

    /** A link in the chain of a round's arrivals, which all of its members read. */
    static final class Seat {
        final Arrival arrival;
        final String who;
        private volatile @Nullable Seat next;

        Seat(Arrival arrival, String who) {
            this.arrival = arrival;
            this.who = who;
        }
    }

    static final class Round extends Slots.Item {
        final String name;
        final int size;
        final Versioned<Integer> arrived;
        private final Map<String, Member> members = new LinkedHashMap<>();
        private volatile @Nullable Seat first;
        private @Nullable Seat last;
        private long weight;
        private int left;

        Round(String name, int size, Timeline timeline) {
            this.name = name;
            this.size = size;
            this.arrived = new Versioned<>(timeline, 0);
        }

        @Override
        long weight() {
            return weight;
        }

        private void seat(Member member) {
            members.put(member.barrier.member(), member);
            arrived.set(members.size());
            Arrival arrival = new Arrival(member.barrier.member(), member.barrier.data(), members.size());
            Seat seat = new Seat(arrival, member.session.who());
            if (last == null) {
                first = seat;
            } else {
                last.next = seat;
            }
            last = seat;
        }

        /** Gives the first arrivals, each made into a value. It is not ready while the next has yet to come. */
        <T> Walk<T> walk(int count, Function<Seat, T> valueOf) {
            return new Walk<>() {
                private @Nullable Seat seat;

                @Override
                public boolean isReady() {
                    return seat == null || seat.arrival.count() == count || seat.next != null;
                }

                @Override
                public boolean step(Consumer<T> out) {
                    if (seat != null && seat.arrival.count() == count) {
                        return false;
                    }
                    seat = Objects.requireNonNull(seat == null ? first : seat.next);
                    out.accept(valueOf.apply(seat));
                    return true;
                }
            };
        }
    }

    /** The open rounds, oldest first. */
    final Slots<Round> rounds;

    private final Map<String, Round> open = new HashMap<>();
    private long opened;
    private final Quota bytes;
    private final Quota waiters;
    private final PendingMessages outbox;

    Barriers(Store store, Quota waiters, PendingMessages outbox) {
        this.rounds = new Slots<>(store.timeline);
        this.bytes = store.bytes;
        this.waiters = waiters;
        this.outbox = outbox;
    }

    void arrive(Member member) {
        Barrier barrier = member.barrier;
        Round round = open.getOrDefault(barrier.name(), new Round(barrier.name(), barrier.size(), rounds.timeline));
        long weight = Weights.ofNames(List.of(barrier.name(), barrier.member())) + Weights.ofEntries(barrier.data());
        checkFits(barrier, round);
        waiters.check(1);
        bytes.check(weight);

        waiters.add(1);
        bytes.add(weight);
        round.weight += weight;
        if (open.put(round.name, round) == null) {
            rounds.add(round, opened++);
        }
        member.round = round;
        member.session.memberships.add(member);
        round.seat(member);
        // Arrivals weigh nothing in a queue: they are shared, and count as stored until all members have left.
        member.outlet.offer(new Parcel<>(0, List.of(), 0, () -> round.walk(round.size, seat -> seat.arrival)));
        member.outlet.complete();
        round.members.values().forEach(each -> outbox.touch(each.outlet));
        if (round.members.size() == round.size) {
            close(round);
        }
    }

    /** Frees a round's name, and tells whether it was open. */
    private boolean close(Round round) {
        boolean wasOpen = open.remove(round.name, round);
        if (wasOpen) {
            rounds.remove(round);
        }
        return wasOpen;
    }

    private void checkFits(Barrier barrier, Round round) {
        String title = "barrier " + Names.quote(round.name);
        if (barrier.size() != round.size) {
            throw new RegistryException(
                    Reason.BAD_PARAM, title + " is waiting for " + round.size + " members, not " + barrier.size());
        }
        if (round.members.containsKey(barrier.member())) {
            throw new RegistryException(
                    Reason.BAD_PARAM, title + " already has a member " + Names.quote(barrier.member()));
        }
        if (round.size > waiters.limit()) {
            throw new RegistryException(
                    Reason.QUOTA,
                    title + " has " + round.size + " members, but the registry allows " + waiters.limit() + " waiters");
        }
    }

    void expire(Member member) {
        fail(member, Reason.TIMEOUT, "waited for " + member.barrier.timeout().toMillis() + " ms");
    }

    /** Lets a member go, which breaks its round if that is still open. */
    void leave(Member member, String how) {
        Round round = member.round;
        if (round == null) {
            return;
        }
        fail(member, Reason.BROKEN, how);
        member.round = null;
        member.session.memberships.remove(member);
        waiters.add(-1);
        if (++round.left == round.members.size()) {
            bytes.add(-round.weight);
        }
    }

    private void fail(Member cause, Reason reason, String how) {
        Round round = cause.round;
        if (round == null || !close(round)) {
            return;
        }
        int count = round.members.size();
        String arrived = round.members.keySet().stream()
                .limit(MOST_NAMED)
                .map(Names::quote)
                .collect(Collectors.joining(
                        ", ", "", count > MOST_NAMED ? " and " + (count - MOST_NAMED) + " more" : ""));
        String message = "barrier " + Names.quote(round.name) + " failed: member " + Names.quote(cause.barrier.member())
                + " " + how + "; " + count + " of " + round.size + " had arrived: " + arrived;
        round.members.values().forEach(each -> outbox.touch(each.outlet).fail(new RegistryException(reason, message)));
    }
}
