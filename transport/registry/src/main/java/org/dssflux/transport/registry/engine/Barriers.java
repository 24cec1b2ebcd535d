package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;

/** The open barriers. Each member is told of each arrival, so the last arrival also ends the exchange of data. */
final class Barriers {
    private static final int MOST_NAMED = 20;

    /** The room that each arrival takes in the queue of a member who does not read. */
    private static final long QUEUED_ARRIVAL = 8;

    static final class Round {
        final String name;
        final int size;
        final Map<String, Member> members = new LinkedHashMap<>();
        private final List<Outlet.Item<Arrival>> arrivals = new ArrayList<>();
        private long weight;
        private int left;

        Round(String name, int size) {
            this.name = name;
            this.size = size;
        }
    }

    private final Map<String, Round> open = new LinkedHashMap<>();
    private final Quota bytes;
    private final Quota waiters;
    private final Outbox outbox;

    Barriers(Quota bytes, Quota waiters, Outbox outbox) {
        this.bytes = bytes;
        this.waiters = waiters;
        this.outbox = outbox;
    }

    Collection<Round> open() {
        return open.values();
    }

    void arrive(Member member) {
        Barrier barrier = member.barrier;
        Round round = open.getOrDefault(barrier.name(), new Round(barrier.name(), barrier.size()));
        long weight = Weights.ofNames(List.of(barrier.name(), barrier.member()))
                + Weights.ofEntries(barrier.data())
                + QUEUED_ARRIVAL * round.size;
        checkFits(barrier, round);
        waiters.check(1);
        bytes.check(weight);

        waiters.add(1);
        bytes.add(weight);
        round.weight += weight;
        open.put(round.name, round);
        member.round = round;
        member.session.memberships.add(member);
        round.members.put(barrier.member(), member);
        // Arrivals weigh nothing in a queue: they are shared, and count as stored until all members have left.
        round.arrivals.forEach(member.outlet::offer);
        var arrival = new Outlet.Item<>(new Arrival(barrier.member(), barrier.data(), round.members.size()), 0);
        round.arrivals.add(arrival);
        round.members.values().forEach(each -> outbox.touch(each.outlet).offer(arrival));
        if (round.members.size() == round.size) {
            open.remove(round.name);
            round.members.values().forEach(each -> each.outlet.complete());
        }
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
        if (round == null || !open.remove(round.name, round)) {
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
