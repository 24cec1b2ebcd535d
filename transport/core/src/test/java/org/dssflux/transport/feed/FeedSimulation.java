package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.VirtualNetwork;

/** One seeded run: feeds in memory through crashes and power cuts of either end, bad disks, bad links and late stores. */
final class FeedSimulation {
    static final Topic<String> TOPIC = Topic.of(300, DssTypes.STRING);

    private static final int STEPS = 120;
    private static final int FIRST_PORT = 4000;

    /** A fault that the run must notice: syncs that return, and so let values be confirmed, before they have happened. */
    enum Planted {
        NOTHING,
        IN_STORES,
        IN_SPOOLS
    }

    private final Random random;
    private final VirtualNetwork network = new VirtualNetwork();
    private final List<Throwable> faults = new ArrayList<>();
    private final List<SimulatedStore> stores = new ArrayList<>();
    private final List<SimulatedSender> senders = new ArrayList<>();
    private final OobServer[] receivers;

    /** Whether two receivers use one store from afar. Otherwise each has its own, and dies with it. */
    private final boolean sharesStore;

    FeedSimulation(long seed, Planted planted) {
        random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        receivers = new OobServer[1 + random.nextInt(2)];
        sharesStore = receivers.length == 2 && random.nextInt(3) > 0;
        for (int number = 0; number < (sharesStore ? 1 : receivers.length); number++) {
            SimulatedStore store = new SimulatedStore(network, random);
            store.disk.syncsLate = planted == Planted.IN_STORES;
            if (!sharesStore) {
                int own = number;
                store.onLaunch = () -> startReceiver(own, store.local());
                store.onDeath = () -> killReceiver(own);
            }
            stores.add(store);
        }
        Contact[] contacts = IntStream.range(0, receivers.length)
                .mapToObj(number -> Contact.of("127.0.0.1", FIRST_PORT + number))
                .toArray(Contact[]::new);
        for (int number = 0, count = 1 + random.nextInt(3); number < count; number++) {
            senders.add(new SimulatedSender("sender-" + number, contacts, network, random, faults));
            senders.get(number).disk.syncsLate = planted == Planted.IN_SPOOLS;
        }
    }

    /** Returns how many values were stored. */
    int run() {
        inTurn(this::startAll);
        for (int step = 0; step < STEPS; step++) {
            inTurn(this::act);
            int most = List.of(1, 3000, 3000, 20_000, 400_000).get(random.nextInt(5));
            network.clock.advanceTimeBy(Duration.ofNanos(1000L * random.nextInt(most)));
            stores.forEach(SimulatedStore::follow);
            checkNoFeedHasFailed();
        }
        inTurn(() -> {
            hosts().forEach(SimulatedHost::spare);
            stores.forEach(store -> store.isRemoteFlaky = false);
            senders.forEach(sender -> sender.link.restore());
            senders.forEach(SimulatedSender::endSource);
        });
        for (int round = 0; round < 2; round++) {
            inTurn(this::startAll);
            network.clock.advanceTimeBy(Duration.ofSeconds(25));
        }
        checkNoFeedHasFailed();
        senders.forEach(SimulatedSender::checkDelivered);
        List<List<SimulatedStore.Stored>> logs =
                stores.stream().map(SimulatedStore::afterPowerCut).toList();
        senders.forEach(sender -> checkStored(sender, logs));
        return logs.stream().mapToInt(List::size).sum();
    }

    /** As a task of the clock, so that what it schedules runs after it and not inside it. */
    private void inTurn(Runnable action) {
        network.clock.schedule(() -> {
            try {
                action.run();
            } catch (RuntimeException | AssertionError failure) {
                faults.add(failure);
            }
        });
        network.clock.advanceTime();
    }

    private Stream<SimulatedHost> hosts() {
        return Stream.concat(stores.stream(), senders.stream());
    }

    private void startAll() {
        hosts().forEach(SimulatedHost::start);
        if (sharesStore) {
            IntStream.range(0, receivers.length)
                    .forEach(number -> startReceiver(number, stores.get(0).remote()));
        }
    }

    private void startReceiver(int number, FeedStore<String> store) {
        if (receivers[number] == null) {
            OobServer.Builder builder =
                    OobServer.create().name(new ProcessName(7, number)).port(FIRST_PORT + number);
            network.newLink()
                    .attach(FeedReceiver.of(TOPIC, store)
                            .withBatchValues(1 + random.nextInt(60))
                            .attach(builder))
                    .bind()
                    .subscribe(server -> receivers[number] = server, faults::add);
        }
    }

    private void killReceiver(int number) {
        OobServer server = receivers[number];
        if (server != null) {
            receivers[number] = null;
            // With the links down, it gets no last word in.
            senders.forEach(sender -> sender.link.takeDown());
            server.peers().forEach(peer -> peer.dispose());
            server.dispose();
            senders.stream().filter(sender -> sender.process != null).forEach(sender -> sender.link.restore());
        }
    }

    private void act() {
        SimulatedSender sender = senders.get(random.nextInt(senders.size()));
        SimulatedHost host = random.nextBoolean() ? sender : stores.get(random.nextInt(stores.size()));
        int dice = random.nextInt(100);
        if (dice < 45) {
            sender.produce();
        } else if (dice < 62) {
            startAll();
        } else if (dice < 72) {
            // What only memory holds does not claim to survive its sender.
            if (!host.equals(sender) || sender.kind != SimulatedSender.Kind.IN_MEMORY) {
                host.crash();
            }
        } else if (dice < 77) {
            host.troubleDisk();
        } else if (dice < 87) {
            host.mendDisk();
        } else if (dice < 91) {
            stopReceiver(random.nextInt(receivers.length));
        } else if (sender.process != null) {
            troubleLink(sender);
        }
    }

    private void stopReceiver(int number) {
        OobServer server = receivers[number];
        if (server == null || !sharesStore) {
            return;
        }
        if (random.nextBoolean()) {
            killReceiver(number);
        } else {
            server.shutdown(Duration.ofSeconds(2)).subscribe(null, faults::add, () -> {
                if (server.equals(receivers[number])) {
                    receivers[number] = null;
                }
            });
        }
    }

    private void troubleLink(SimulatedSender sender) {
        switch (random.nextInt(8)) {
            case 0 -> sender.link.cut();
            case 1 -> sender.link.takeDown();
            case 2 -> sender.link.stall();
            case 3 ->
                sender.link.cutAfter(
                        random.nextBoolean() ? Direction.TO_SERVER : Direction.TO_CLIENT, random.nextInt(2000));
            default -> sender.link.restore();
        }
    }

    private void checkNoFeedHasFailed() {
        if (!faults.isEmpty()) {
            throw new AssertionError(faults.get(0).toString(), faults.get(0));
        }
    }

    private static void checkStored(SimulatedSender sender, List<List<SimulatedStore.Stored>> logs) {
        BitSet lost = (BitSet) sender.promised.clone();
        for (List<SimulatedStore.Stored> log : logs) {
            int last = -1;
            for (SimulatedStore.Stored value : log) {
                if (value.sender().equals(sender.name)) {
                    if (value.number() <= last) {
                        throw new AssertionError(sender + " has value " + value.number() + " stored after " + last);
                    }
                    last = value.number();
                    lost.clear(last);
                }
            }
        }
        assertThat(lost.isEmpty()).as("%s has lost the values %s", sender, lost).isTrue();
    }
}
