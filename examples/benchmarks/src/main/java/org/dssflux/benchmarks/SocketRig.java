package org.dssflux.benchmarks;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** As many bytes as our encoder writes, over blocking sockets, with no codec at either end. */
final class SocketRig implements Rig {
    private static final int SAMPLED = 4096;

    private final double bytesPerRecord = NumberedStats.frames(SAMPLED).stream()
                    .mapToInt(frame -> frame.length)
                    .sum()
            / (double) SAMPLED;
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(64 * 1024);
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(64 * 1024);
    private final SocketChannel sender;
    private final SocketChannel receiver;

    SocketRig() throws IOException {
        try (ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(NetUtil.LOCALHOST4, 0))) {
            sender = SocketChannel.open(listener.getLocalAddress());
            receiver = listener.accept();
        }
    }

    @Override
    public long expected(int count) {
        return (long) (count * bytesPerRecord);
    }

    @Override
    public Mono<Long> stream(int count) {
        long total = expected(count);
        Mono<Long> writing = Mono.fromCallable(() -> {
            long done = 0;
            while (done < total) {
                done += sender.write(outgoing.clear().limit((int) Math.min(outgoing.capacity(), total - done)));
            }
            return done;
        });
        Mono<Long> reading = Mono.fromCallable(() -> {
            long done = 0;
            while (done < total && receiver.read(incoming.clear()) >= 0) {
                done += incoming.position();
            }
            return done;
        });
        return Mono.zip(
                reading.subscribeOn(Schedulers.boundedElastic()),
                writing.subscribeOn(Schedulers.boundedElastic()),
                (read, written) -> read);
    }
}
