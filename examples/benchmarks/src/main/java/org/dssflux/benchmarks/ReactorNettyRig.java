package org.dssflux.benchmarks;

import io.netty.buffer.ByteBuf;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Packer;
import org.dssflux.codec.value.ProcessStats;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Our codec over Reactor Netty's own {@code send} and {@code receive}, with a buffer and a frame for each record. */
final class ReactorNettyRig implements Rig {
    private final Sinks.Many<Long> checksums = Sinks.many().multicast().directBestEffort();
    private final DisposableServer server = TcpServer.create()
            .host("127.0.0.1")
            .handle((in, out) -> Samples.total(in.receive().retain().transform(DssFlux.decode(Samples.TOPIC)))
                    .doOnNext(checksums::tryEmitNext)
                    .then())
            .bindNow();

    @Override
    public Mono<Long> stream(int count) {
        Packer<ProcessStats> packer = new Packer<>(Samples.TOPIC, FrameOptions.defaults());
        Flux<ByteBuf> frames = Samples.first(count).map(sample -> {
            packer.add(sample);
            return packer.take();
        });
        Mono<?> sending = TcpClient.newConnection()
                .remoteAddress(server::address)
                .handle((in, out) -> out.send(frames))
                .connect();
        return Mono.zip(checksums.asFlux().next(), sending, (checksum, connection) -> checksum);
    }
}
