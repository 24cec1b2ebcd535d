package org.dssflux.transport.link;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.resolver.NoopAddressResolverGroup;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.dssflux.codec.DssException;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.resources.LoopResources;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;
import reactor.netty.transport.Transport;

/**
 * TCP on Reactor Netty, which supplies the loops, the native transport and the bootstrap. Reads and writes go
 * through {@link ChannelWire} instead of {@code receive} and {@code send}, whose queues count items, not bytes.
 *
 * @param loops null for Reactor Netty's shared ones
 * @param socketBufferBytes 0 to leave the size to the system
 */
public record TcpNetwork(@Nullable LoopResources loops, Tls tls, ByteBufAllocator allocator, int socketBufferBytes)
        implements Network {

    @Override
    public Mono<List<InetSocketAddress>> resolve(InetSocketAddress address) {
        String host = address.getHostString();
        Mono<List<InetSocketAddress>> lookUp = Mono.fromCallable(() -> Arrays.stream(InetAddress.getAllByName(host))
                        .map(found -> new InetSocketAddress(found, address.getPort()))
                        .toList())
                .onErrorMap(UnknownHostException.class, e -> new PeerException(Reason.UNREACHABLE, "unknown host", e));
        boolean numeric = NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
        return numeric ? lookUp : lookUp.subscribeOn(Schedulers.boundedElastic());
    }

    @Override
    public Mono<Wire> dial(InetSocketAddress address) {
        if (tls.server() != null && tls.client() == null) {
            return Mono.error(
                    new PeerException(Reason.TLS, "a server with TLS needs a client SslContext too, to dial"));
        }
        return Mono.defer(() -> {
            AtomicReference<@Nullable Wire> wire = new AtomicReference<>();
            TcpClient client = onLoops(TcpClient.newConnection())
                    .remoteAddress(() -> address)
                    .resolver(NoopAddressResolverGroup.INSTANCE)
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                    .doOnChannelInit((observer, channel, remote) -> {
                        configure(channel);
                        wire.set(ChannelWire.install(channel, tls.forDialling(channel.alloc(), address)));
                    });
            return client.connect()
                    // The wire goes to whichever comes first: a cancel after it was emitted must not close it.
                    .<Wire>mapNotNull(connection -> wire.getAndSet(null))
                    .doOnCancel(() -> Optional.ofNullable(wire.getAndSet(null)).ifPresent(Wire::close))
                    .onErrorMap(ConnectFailures::classify);
        });
    }

    @Override
    public Mono<Listener> listen(InetSocketAddress address, Consumer<Wire> accept) {
        TcpServer server = onLoops(TcpServer.create())
                .bindAddress(() -> address)
                .doOnConnection(connection -> {
                    Channel channel = connection.channel();
                    configure(channel);
                    accept.accept(ChannelWire.install(channel, tls.forCaller(channel.alloc())));
                });
        return server.bind()
                .map(bound -> new Listener(
                        (InetSocketAddress) bound.address(),
                        Mono.fromRunnable(bound::dispose).then(bound.onDispose())))
                .onErrorMap(e -> new DssException(
                        "cannot listen on " + Link.describe(address)
                                + ": the port is taken, or the address is not this host's",
                        e));
    }

    private <T extends Transport<T, ?>> T onLoops(T transport) {
        return loops == null ? transport : transport.runOn(loops);
    }

    private void configure(Channel channel) {
        channel.config().setAllocator(allocator);
        channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        KeepAlive.enable(channel.config());
        if (socketBufferBytes > 0) {
            channel.config().setOption(ChannelOption.SO_SNDBUF, socketBufferBytes);
            channel.config().setOption(ChannelOption.SO_RCVBUF, socketBufferBytes);
        }
    }
}
