import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.Registry;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.Selector;
import reactor.core.publisher.Flux;

/** Writes, reads, a watch across a cut, a refusal and a barrier. */
final class RegistryCalls {
    private static final Selector NODE = Selector.container("nodes", "n1");
    private static final int STEPS = 200;

    private RegistryCalls() {}

    static void makeAll(Calls calls) {
        Registry registry = RegistryClient.over(calls.peer());
        long revision = registry.put(NODE, KeyValue.of("count", -1)).block(Calls.PATIENCE);
        Flux<Integer> counts = registry.watch(NODE, revision).take(STEPS).map(change -> change.entry().value(Integer.class));
        CompletableFuture<Integer> watched = Calls.expectCount(STEPS, counts).timeout(Calls.PATIENCE).toFuture();
        calls.acrossACut(10_007, () -> Flux.range(0, STEPS)
                .concatMap(step -> registry.execute(Command.increment(NODE.withKeys("count"))))
                .blockLast(Calls.PATIENCE));
        watched.join();

        Entry count = registry.entry(NODE, "count").block(Calls.PATIENCE);
        Calls.expect(STEPS - 1, count.value(Integer.class));
        Calls.expect(Change.Kind.EXISTING, registry.watch(NODE).blockFirst(Calls.PATIENCE).kind());
        Calls.expect(false, registry.compareAndSet(NODE, revision, KeyValue.of("count", 0)).block(Calls.PATIENCE));
        Calls.expect(true, registry.compareAndSet(NODE, count.revision(), KeyValue.of("count", 0)).block(Calls.PATIENCE));
        Calls.expect(List.of("nodes"), registry.index().collectList().block(Calls.PATIENCE));

        Throwable refusal = registry.delete(Selector.of("absent")).materialize().block(Calls.PATIENCE).getThrowable();
        Calls.expect(RegistryException.Reason.BAD_PARAM, ((RegistryException) refusal).reason());

        Map<String, List<KeyValue>> everyone =
                Map.of("a", List.of(KeyValue.of("name", "a")), "b", List.of(KeyValue.of("name", "b")));
        Calls.expect(List.of(everyone, everyone), Flux.just("a", "b")
                .flatMap(member -> registry.barrier(Barrier.of("start", 2, member).withData(KeyValue.of("name", member))))
                .collectList()
                .block(Calls.PATIENCE));
    }
}
