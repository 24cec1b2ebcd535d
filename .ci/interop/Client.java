import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.dssflux.transport.Contact;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Starts a {@link Server} on the class path that the argument gives, and goes through everything with it. */
final class Client {
    private Client() {}

    public static void main(String[] arguments) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process server = new ProcessBuilder(java, "-Xmx256m", "-cp", arguments[0], "Server")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        CuttingRelay relay = new CuttingRelay(Integer.parseInt(server.inputReader().readLine().substring(Server.PORT.length())));
        Mono<Peer> connect = new Handlers()
                .addTo(OobClient.create())
                .onRequest(Handlers.CUT_AFTER, (peer, bytes) -> Mono.just(bytes).doOnNext(relay::cutAfter))
                .connect(Contact.of("127.0.0.1", relay.port()));

        Peer peer = connect.block(Calls.PATIENCE);
        Calls calls = new Calls(peer, relay::cutAfter);
        passes("the client's calls", calls::makeAll);
        passes("the server's calls", () -> order(peer, "call").block());
        passes("the registry", () -> RegistryCalls.makeAll(calls));
        passes("the client's shutdown", () -> finishAnExchange(peer, relay, Client::shutDownClient));
        passes("the server's shutdown", () -> finishAnExchange(connect.block(Calls.PATIENCE), relay, Client::shutDownServer));
        Calls.expect(true, server.waitFor(Calls.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        Calls.expect(0, server.exitValue());
    }

    private static void passes(String what, Runnable checks) {
        checks.run();
        System.out.println("  passed: " + what);
    }

    private static Mono<String> order(Peer peer, String order) {
        return peer.request(Handlers.ORDER, order, Calls.PATIENCE.multipliedBy(3));
    }

    /** An exchange that began before a shutdown must come through it, and through a cut, and then the session ends well. */
    private static void finishAnExchange(Peer peer, CuttingRelay relay, Function<Peer, Mono<?>> beginShutdown) {
        Sinks.Empty<Void> underWay = Sinks.empty();
        Flux<Integer> rest = underWay.asMono()
                .then(Mono.defer(() -> beginShutdown.apply(peer)))
                .then(awaitRefusal(peer))
                .doOnSuccess(refused -> relay.cutAfter(Calls.MIDWAY))
                .thenMany(Flux.range(1, Calls.MANY - 1));
        Flux<Integer> replies = peer.exchange(Handlers.NEGATE, Flux.just(0).concatWith(rest))
                .doOnNext(reply -> underWay.tryEmitEmpty());
        Calls.expectCount(Calls.MANY, replies.map(value -> -value)).then(peer.onClose()).block(Calls.PATIENCE);
    }

    private static Mono<?> shutDownClient(Peer peer) {
        return Mono.fromRunnable(() -> peer.shutdown(Calls.PATIENCE).subscribe());
    }

    private static Mono<?> shutDownServer(Peer peer) {
        return order(peer, "stop");
    }

    private static Mono<Void> awaitRefusal(Peer peer) {
        return peer.exchange(Handlers.NEGATE, Flux.just(0))
                .repeat(10_000)
                .then(Mono.<Void>error(new AssertionError("new calls are not refused")))
                .onErrorComplete(error -> error instanceof StreamException refusal && refusal.reason() == StreamException.Reason.CLOSED);
    }
}
