package org.dssflux.transport;

import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.Optional;
import org.dssflux.codec.value.ProcessName;

/**
 * Who is at the other end. The name is only what the peer claims, unless a rule ties it to the certificate.
 *
 * @param name its process name
 * @param address where the session's first connection came from or went to
 * @param certificate its own certificate on that connection, which TLS has verified
 */
public record PeerIdentity(ProcessName name, InetSocketAddress address, Optional<X509Certificate> certificate) {
    @Override
    public String toString() {
        return name + " at " + ContactUri.hostAndPort(address);
    }
}
