package org.dssflux.transport.oob;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.ProcessName;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The process name of a server on a fixed address. Jobs and agents hold the name as part of the URI, so it must be the
 * same on each start, and in each version. The user is part of it, so that a URI does not fit another user's server that
 * has taken the port since.
 */
final class AddressName {
    private static final int FIRST_FAMILY = 2;
    private static final int FAMILIES = 0xFFFE - FIRST_FAMILY;
    private static final Path LINUX_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private AddressName() {}

    static Mono<ProcessName> of(Settings settings) {
        return place(settings).map(place -> of(System.getProperty("user.name"), place, settings.port));
    }

    /**
     * Returns a name with local job 0 and vpid 0, which mpirun expects of whatever stands in for ompi-server. The port
     * is added rather than hashed, so that the servers of one host do not collide.
     */
    static ProcessName of(String user, String place, int port) {
        CRC32 hash = new CRC32();
        hash.update((user + "@" + place).getBytes(UTF_8));
        return new ProcessName((FIRST_FAMILY + (hash.getValue() + port) % FAMILIES) << 16, 0);
    }

    private static Mono<String> place(Settings settings) {
        if (!settings.advertised.isEmpty()) {
            // Servers behind one gateway may differ only in the port that they advertise.
            var advertised = settings.advertised.get(0);
            return Mono.just(advertised.getHostString() + ":" + advertised.getPort());
        }
        if (!isOnEveryHost(settings.host)) {
            return Mono.just(settings.host);
        }
        return Mono.fromCallable(() -> hostName() + "/" + settings.host)
                .subscribeOn(Schedulers.boundedElastic())
                .onErrorMap(
                        IOException.class,
                        e -> new DssException(
                                "cannot find this host's name, from which a server's follows; name the server", e));
    }

    private static boolean isOnEveryHost(String host) {
        InetAddress numeric = NetUtil.createInetAddressFromIpAddressString(host);
        return numeric == null
                ? host.equalsIgnoreCase("localhost")
                : numeric.isAnyLocalAddress() || numeric.isLoopbackAddress();
    }

    /** Java's own way fails, or waits for DNS, on a host whose name has no address. */
    private static String hostName() throws IOException {
        return Files.isReadable(LINUX_HOST_NAME)
                ? Files.readAllLines(LINUX_HOST_NAME, ISO_8859_1).get(0)
                : InetAddress.getLocalHost().getHostName();
    }
}
