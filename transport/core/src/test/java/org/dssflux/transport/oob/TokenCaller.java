package org.dssflux.transport.oob;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Limits;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.TcpNetwork;
import org.dssflux.transport.link.Tls;
import org.dssflux.transport.session.Handshake;
import org.dssflux.transport.session.Signal;
import reactor.core.publisher.Mono;

/** A caller that chooses its own token, which no real client lets anyone do. */
final class TokenCaller {
    private TokenCaller() {}

    /** Emits the link once it has been welcomed. */
    static Mono<Link> call(OobServer server, SslContext tls, ProcessName name, Bytes token, long attempt) {
        Signal.Hello hello = new Signal.Hello(Signal.Terms.of(1, Limits.defaults()), token, attempt, attempt > 1);
        return new TcpNetwork(
                        null, tls == null ? Tls.NONE : new Tls(null, () -> tls, false), ByteBufAllocator.DEFAULT, 0)
                .dial(server.address())
                .map(Link::over)
                .flatMap(link -> Handshake.call(link, name, server.name(), Handshake.DEFAULT_VERSION, true)
                        .flatMap(ends -> Handshake.hello(link, ends, hello))
                        .doOnError(refusal -> link.close())
                        .thenReturn(link));
    }
}
