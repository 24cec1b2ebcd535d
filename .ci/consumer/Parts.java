package consumer;

import org.dssflux.transport.orte.OrteClient;
import org.dssflux.transport.proc.Sampler;
import org.dssflux.transport.registry.Registry;

/** Loads a class of each library that dssflux-transport brings besides the core. */
public final class Parts {
    public static void main(String[] arguments) {
        for (Class<?> part : new Class<?>[] {OrteClient.class, Registry.class, Sampler.class}) {
            System.out.println(part.getName());
        }
    }
}
