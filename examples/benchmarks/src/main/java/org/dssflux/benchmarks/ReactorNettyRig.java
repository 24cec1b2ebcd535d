package org.dssflux.benchmarks;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.sync.FrameEncoder;
import org.dssflux.codec.value.ProcessStats;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Our codec over Reactor Netty's own {@code send} and {@code receive}, with a buffer and a frame for each record. */
final class ReactorNettyRig implements Rig {
    private final AtomicInteger expected = new AtomicInteger();
    private final DisposableServer server = TcpServer.create()
            .host("127.0.0.1")
            .handle((in, out) -> out.send(NumberedStats.total(in.receive()
                            .retain()
                            .transform(DssFlux.decode(NumberedStats.TOPIC))
                            .take(expected.get(), false))
                    .map(Unpooled::copyLong)))
            .bindNow();

    @Override
    public Mono<Long> stream(int count) {
        expected.set(count);
        FrameEncoder<ProcessStats> encoder = new FrameEncoder<>(NumberedStats.TOPIC, FrameOptions.defaults());
        Flux<ByteBuf> frames = NumberedStats.first(count).map(encoder::encode);
        return TcpClient.newConnection()
                .remoteAddress(server::address)
                .connect()
                .flatMap(connection -> {
                    Mono<Long> checksum = connection
                            .inbound()
                            .receive()
                            .map(ByteBuf::readLong)
                            .single();
                    return Flux.merge(
                                    checksum,
                                    connection.outbound().send(frames).then().then(Mono.<Long>empty()))
                            .single();
                });
    }
}
