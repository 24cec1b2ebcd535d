package org.dssflux.transport.oob;

import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.regex.Pattern;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;

/** The addresses that a server's URI gives. */
final class Advertised {
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*\\]|[^:]*):\\d+");

    private Advertised() {}

    /** Parses a host with or without a port; 0 stands for the port that the server gets. */
    static List<InetSocketAddress> parse(String text) {
        boolean hasPort = WITH_PORT.matcher(text).matches();
        String host = NetUtil.isValidIpV6Address(text) && !text.startsWith("[") ? "[" + text + "]" : text;
        try {
            return ContactUri.parse("0.0;tcp://" + (hasPort ? text : host + ":1")).addresses().stream()
                    .map(address -> hasPort ? address : InetSocketAddress.createUnresolved(address.getHostString(), 0))
                    .toList();
        } catch (PeerException e) {
            throw new IllegalArgumentException(
                    "an address to advertise is a host or host:port, but got " + Text.printable(text), e);
        }
    }

    static List<InetSocketAddress> of(
            List<InetSocketAddress> chosen, InetSocketAddress asked, InetSocketAddress bound) {
        if (!chosen.isEmpty()) {
            return chosen.stream()
                    .map(address -> address.getPort() != 0
                            ? address
                            : InetSocketAddress.createUnresolved(address.getHostString(), bound.getPort()))
                    .toList();
        }
        InetAddress host = asked.getAddress();
        return (host.isAnyLocalAddress() ? ofThisHost(host instanceof Inet6Address) : List.of(host))
                .stream()
                        .map(address ->
                                InetSocketAddress.createUnresolved(NetUtil.toAddressString(address), bound.getPort()))
                        .toList();
    }

    /** Like Open MPI, it gives loopback only where there is nothing else. */
    private static List<InetAddress> ofThisHost(boolean withIpv6) {
        List<InetAddress> found = NetUtil.NETWORK_INTERFACES.stream()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                .filter(address -> withIpv6 || !(address instanceof Inet6Address))
                .limit(64)
                .toList();
        return found.isEmpty() ? List.of(NetUtil.LOCALHOST4) : found;
    }
}
