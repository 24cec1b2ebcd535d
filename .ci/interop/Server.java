import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.registry.RegistryServer;
import org.dssflux.transport.registry.RegistryStore;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Prints its port, and serves until it is told to shut down. */
final class Server {
    static final String PORT = "port ";

    private Server() {}

    public static void main(String[] arguments) {
        Sinks.Empty<Void> stop = Sinks.empty();
        OobServer server = RegistryServer.serve(RegistryStore.create(), new Handlers().addTo(OobServer.create()))
                .onRequest(Handlers.ORDER, (peer, order) -> Mono.fromRunnable(order.equals("stop") ? stop::tryEmitEmpty : () -> callBack(peer))
                        .doOnError(Throwable::printStackTrace)
                        .subscribeOn(Schedulers.boundedElastic())
                        .thenReturn("done"))
                .bindNow();
        System.out.println(PORT + server.address().getPort());
        stop.asMono().then(server.shutdown(Calls.PATIENCE)).block(Calls.PATIENCE.multipliedBy(5));
    }

    private static void callBack(Peer client) {
        new Calls(client, bytes -> client.request(Handlers.CUT_AFTER, bytes, Calls.PATIENCE).block()).makeAll();
    }
}
