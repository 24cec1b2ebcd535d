package org.dssflux.transport.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.testkit.CountingAllocator;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.TestLink;
import org.dssflux.transport.testkit.VirtualNetwork;

/** One seeded run: daemons in memory that call each other through stalls, cuts, cancels, deadlines and shutdowns. */
final class Simulation {
    private static final int STEPS = 150;

    /** Calls must end by their own progress, and not because a session has timed out. */
    private static final Duration SETTLING = Duration.ofSeconds(20);

    private final Random random;
    private final VirtualNetwork network = new VirtualNetwork();
    private final CountingAllocator allocator = new CountingAllocator();
    private final List<String> faults = new ArrayList<>();
    private final List<SimulatedCall> calls = new ArrayList<>();
    private final List<OobServer> daemons = new ArrayList<>();
    private final List<TestLink> links = new ArrayList<>();

    /** Daemon 0 is the hub. These are its peers for the others, and theirs for it, by the other's number. */
    private final Map<Integer, Peer> fromHub = new HashMap<>();

    private final Map<Integer, Peer> toHub = new HashMap<>();

    /** The daemons whose session with the hub has been given a reason to end. */
    private final Set<Integer> cutOff = new HashSet<>();

    private final Limits limits;
    private final int count;
    private final int plainDaemon;

    Simulation(long seed) {
        random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        limits = Limits.defaults()
                .withMaxMemoryBytes(List.of(256, 512, 2048, 65_536).get(random.nextInt(4)) * 1024L)
                .withMaxStreams(random.nextBoolean() ? 1024 : 1 + random.nextInt(6));
        count = 2 + random.nextInt(6);
        plainDaemon = random.nextInt(3) == 0 ? 1 : -1;
    }

    /** Returns a digest of what crossed the links, which is the same whenever the seed is. */
    long run() {
        for (int id = 0, total = 10 + random.nextInt(40); id < total; id++) {
            int other = 1 + random.nextInt(count - 1);
            boolean toTheHub = random.nextInt(3) > 0;
            calls.add(new SimulatedCall(
                    Plan.random(id, toTheHub ? other : 0, toTheHub ? 0 : other, other == plainDaemon, random),
                    random,
                    faults));
        }
        startDaemons();
        for (int step = 0; step < STEPS; step++) {
            if (random.nextInt(8) == 0) {
                advance(random.nextInt(100) == 0 ? outage() : Duration.ofMillis(1 + random.nextInt(200)));
            } else {
                int actions = 1 + random.nextInt(3);
                network.atOnce(() -> IntStream.range(0, actions).forEach(action -> act()));
            }
            checkSoFar();
        }
        finish();
        return links.stream()
                .mapToLong(link -> link.bytes(Direction.TO_SERVER) ^ link.bytes(Direction.TO_CLIENT) << 32)
                .sum();
    }

    private void startDaemons() {
        for (int number = 0; number < count; number++) {
            OobServer.Builder builder = OobServer.create()
                    .name(new ProcessName(7, number))
                    .limits(limits)
                    .allocator(allocator)
                    .headers(
                            number == plainDaemon || number % 2 == 0
                                    ? CallHeaders.NONE
                                    : CallHeaders.of("from", "" + number))
                    .onRequest(
                            SimulatedCall.REQUESTS,
                            (peer, request) -> calls.get(Plan.idOf(request)).answer(request));
            for (SimulatedCall call : calls) {
                builder = call.plan.to() == number ? call.addHandler(builder) : builder;
            }
            links.add(network.newLink());
            daemons.add(links.get(number)
                    .attach(number == plainDaemon ? builder.plain() : builder)
                    .bindNow());
        }
        OobServer hub = daemons.get(0);
        for (int number = 1; number < count; number++) {
            daemons.get(number).learn(hub.uri());
            toHub.put(number, daemons.get(number).peer(hub.name()).block());
            fromHub.put(number, hub.peer(daemons.get(number).name()).block());
        }
    }

    private void act() {
        SimulatedCall call = calls.get(random.nextInt(calls.size()));
        int other = 1 + random.nextInt(count - 1);
        TestLink link = links.get(other);
        int dice = random.nextInt(1000);
        if (dice < 760) {
            if (call.isStarted()) {
                call.nudge(random);
            } else {
                call.start(call.plan.to() == 0 ? toHub.get(call.plan.from()) : fromHub.get(call.plan.to()));
            }
        } else if (dice < 780 && call.isStarted()) {
            call.cancel();
        } else if (dice < 820) {
            link.stall();
        } else if (dice < 920) {
            link.restore();
        } else if (dice < 940) {
            link.split(random.nextBoolean() ? Integer.MAX_VALUE : 100 + random.nextInt(5000));
        } else if (dice < 998) {
            cut(other, link);
        } else {
            shutDown(other);
        }
    }

    private void cut(int other, TestLink link) {
        if (other == plainDaemon) {
            if (random.nextInt(10) > 0) {
                return;
            }
            cutOff.add(other);
        }
        switch (random.nextInt(4)) {
            case 0 -> link.cut();
            case 1 -> link.takeDown();
            default ->
                link.cutAfter(
                        random.nextBoolean() ? Direction.TO_SERVER : Direction.TO_CLIENT,
                        random.nextInt(random.nextBoolean() ? 1000 : 100_000));
        }
    }

    private void shutDown(int other) {
        Duration grace = Duration.ofMillis(random.nextInt(2000));
        cutOff.add(other);
        switch (random.nextInt(4)) {
            case 0 -> toHub.get(other).dispose();
            case 1 -> fromHub.get(other).shutdown(grace).onErrorComplete().subscribe();
            case 2 -> daemons.get(other).shutdown(grace).subscribe();
            default -> {
                cutOff.addAll(toHub.keySet());
                daemons.get(0).shutdown(grace).subscribe();
            }
        }
    }

    /** Returns a time in which sessions whose link is stalled or down are lost. */
    private Duration outage() {
        cutOff.addAll(toHub.keySet());
        return Duration.ofSeconds(50);
    }

    private void advance(Duration time) {
        network.clock.advanceTimeBy(time);
    }

    private void checkSoFar() {
        assertThat(faults).isEmpty();
        calls.forEach(SimulatedCall::checkSoFar);
        for (int number = 0; number < count; number++) {
            Collection<Peer> peers = number == 0 ? fromHub.values() : List.of(toHub.get(number));
            long inWindows =
                    peers.stream().mapToLong(peer -> peer.metrics().bytesHeld()).sum();
            assertThat(daemons.get(number).bytesHeld())
                    .as("the budget of daemon %d", number)
                    .isBetween(0L, limits.maxMemoryBytes());
            assertThat(inWindows)
                    .as("the windows of daemon %d", number)
                    .isBetween(0L, limits.maxMemoryBytes() + Plan.LARGEST_BYTES + 1024);
        }
    }

    private void finish() {
        links.forEach(TestLink::restore);
        calls.forEach(SimulatedCall::unleash);
        advance(SETTLING);
        // A plain peer cannot take bytes back, so it is disconnected if they find no room.
        Stream.of(fromHub, toHub)
                .flatMap(peers -> Stream.ofNullable(peers.get(plainDaemon)))
                .flatMap(peer -> peer.state().cause().stream())
                .filter(cause -> cause.reason() == PeerException.Reason.BUSY)
                .forEach(cause -> cutOff.add(plainDaemon));
        if (!cutOff.isEmpty()) {
            advance(Duration.ofMinutes(2));
        }
        checkSoFar();
        calls.forEach(call -> call.checkOutcome(cutOff.contains(Math.max(call.plan.from(), call.plan.to()))));
        toHub.forEach((number, peer) -> assertThat(peer.isDisposed() && !cutOff.contains(number))
                .as("the session of daemon %d has ended", number)
                .isFalse());

        List<CompletableFuture<Void>> closed = daemons.stream()
                .map(daemon -> daemon.shutdown(Duration.ofDays(1)).toFuture())
                .toList();
        advance(Duration.ofMinutes(2));
        assertThat(closed).as("shutdowns that wait for no stream").allMatch(CompletableFuture::isDone);
        assertThat(daemons)
                .extracting(OobServer::bytesHeld)
                .as("budgets in use at the end")
                .containsOnly(0L);
        assertThat(Stream.concat(toHub.values().stream(), fromHub.values().stream()))
                .allMatch(peer -> peer.metrics().bytesHeld() == 0);
        links.forEach(TestLink::close);
        allocator.assertNoLeaks();
    }
}
