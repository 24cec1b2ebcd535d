package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.testkit.TestLink;
import org.dssflux.transport.testkit.VirtualNetwork;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A program that feeds numbered values from one of the three kinds of source, and remembers which it was promised. */
final class SimulatedSender extends SimulatedHost {
    enum Kind {
        SPOOL,
        REPLAYED,
        IN_MEMORY
    }

    final String name;
    final Kind kind;

    /** The values that must be in a store at the end. */
    final BitSet promised = new BitSet();

    TestLink link;

    private final Contact[] contacts;
    private final List<Throwable> faults;
    private final int largest;
    private final Sinks.Many<String> history = Sinks.many().replay().all();
    private int produced;
    private boolean isWriting;
    private int adding;
    private Feed feed;
    private Spool<String> spool;

    SimulatedSender(String name, Contact[] contacts, VirtualNetwork network, Random random, List<Throwable> faults) {
        super(network, random);
        this.name = name;
        this.contacts = contacts;
        this.faults = faults;
        this.kind =
                List.of(Kind.SPOOL, Kind.SPOOL, Kind.REPLAYED, Kind.IN_MEMORY).get(random.nextInt(4));
        this.largest = List.of(1, 100, 2000).get(random.nextInt(3));
    }

    @Override
    void launch() {
        SimulatedProcess life = process;
        link = network.newLink();
        Feed.Builder<String> builder = Feed.of(FeedSimulation.TOPIC, name)
                .to(contacts)
                .client(link.attach(OobClient.create()))
                .maxBytes(64 * 1024)
                .scheduler(life)
                .with(settings -> settings.disk = life.disk);
        spool = kind == Kind.SPOOL ? builder.openSpool(Path.of("/spool")) : null;
        feed = switch (kind) {
            case SPOOL -> spool;
            case REPLAYED -> builder.startFrom(position -> history.asFlux().skip(position));
            case IN_MEMORY -> builder.start(history.asFlux());
        };
        feed.onClose().subscribe(null, error -> {
            if (life.isAlive()) {
                faults.add(error);
            }
        });
    }

    @Override
    void bury() {
        link.close();
        isWriting = false;
        adding = 0;
    }

    void produce() {
        int from = produced;
        int to = from + 1 + random.nextInt(random.nextBoolean() ? 3 : 25);
        List<String> values = IntStream.range(from, to)
                .mapToObj(number -> number + " " + "x".repeat(number * 7919 % largest))
                .toList();
        if (kind != Kind.SPOOL) {
            produced = to;
            promised.set(from, to);
            values.forEach(history::tryEmitNext);
        } else if (process != null && !isWriting) {
            produced = to;
            if (random.nextBoolean()) {
                IntStream.range(from, to).forEach(at -> promiseAfter(spool.add(values.get(at - from)), at, at + 1));
            } else if (adding == 0) {
                // The order between a source and other writers is nobody's promise.
                isWriting = true;
                promiseAfter(spool.write(Flux.fromIterable(values)).doOnTerminate(() -> isWriting = false), from, to);
            }
        }
    }

    private void promiseAfter(Mono<Void> written, int from, int to) {
        adding++;
        written.doOnTerminate(() -> adding--).subscribe(null, failed -> {}, () -> promised.set(from, to));
    }

    static int numberOf(String value) {
        return Integer.parseInt(value.substring(0, value.indexOf(' ')));
    }

    void endSource() {
        history.tryEmitComplete();
    }

    void checkDelivered() {
        FeedStatus status = feed.status();
        assertThat(status.backlog()).as("the backlog of %s: %s", this, status).isZero();
        assertThat(adding).as("writes of %s that still wait", this).isZero();
        assertThat(status.state())
                .as("the state of %s: %s", this, status)
                .isEqualTo(kind == Kind.SPOOL ? FeedStatus.State.CONNECTED : FeedStatus.State.ENDED);
    }

    @Override
    public String toString() {
        return name + " (" + kind + ")";
    }
}
