package org.dssflux.benchmarks;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.rsocket.Payload;
import io.rsocket.RSocket;
import io.rsocket.SocketAcceptor;
import io.rsocket.core.RSocketConnector;
import io.rsocket.core.RSocketServer;
import io.rsocket.frame.decoder.PayloadDecoder;
import io.rsocket.transport.netty.client.TcpClientTransport;
import io.rsocket.transport.netty.server.CloseableChannel;
import io.rsocket.transport.netty.server.TcpServerTransport;
import io.rsocket.util.ByteBufPayload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.dssflux.benchmarks.proto.Batch;
import org.dssflux.benchmarks.proto.Stat;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** RSocket with zero-copy payloads in pooled buffers, and demand for about a mebibyte at a time, as in our largest window. */
final class RSocketRig implements Rig {
    private static final int RECORDS_IN_FLIGHT = 16 * 1024;
    private static final byte[] BODY = Rig.pingBody();

    private final boolean batched;
    private final RSocket client;

    RSocketRig(boolean batched) {
        this.batched = batched;
        CloseableChannel server = RSocketServer.create(SocketAcceptor.with(new Responder()))
                .payloadDecoder(PayloadDecoder.ZERO_COPY)
                .bindNow(TcpServerTransport.create("127.0.0.1", 0));
        this.client = Objects.requireNonNull(RSocketConnector.create()
                .payloadDecoder(PayloadDecoder.ZERO_COPY)
                .connect(TcpClientTransport.create(server.address()))
                .block());
    }

    @Override
    public Mono<Long> stream(int count) {
        Flux<MessageLite> messages = batched
                ? Flux.range(0, ProtoSamples.batches(count)).map(number -> ProtoSamples.batch(number, count))
                : Flux.range(0, count).map(ProtoSamples::at);
        return client.requestChannel(messages.map(RSocketRig::payloadOf))
                .map(total -> {
                    long checksum = total.data().readLong();
                    total.release();
                    return checksum;
                })
                .single();
    }

    @Override
    public void ping(LongConsumer onReply, Consumer<Throwable> onError) {
        client.requestResponse(ByteBufPayload.create(
                        ByteBufAllocator.DEFAULT.ioBuffer(BODY.length).writeBytes(BODY)))
                .subscribe(
                        reply -> {
                            long crc = Rounds.crc(reply.getData());
                            reply.release();
                            onReply.accept(crc);
                        },
                        onError);
    }

    private static Payload payloadOf(MessageLite message) {
        int size = message.getSerializedSize();
        ByteBuf buffer = ByteBufAllocator.DEFAULT.ioBuffer(size);
        try {
            message.writeTo(CodedOutputStream.newInstance(buffer.internalNioBuffer(0, size)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBufPayload.create(buffer.writerIndex(size));
    }

    private long checksumOf(Payload payload) {
        try {
            return batched
                    ? ProtoSamples.checksum(Batch.parseFrom(payload.getData()))
                    : ProtoSamples.checksum(Stat.parseFrom(payload.getData()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            payload.release();
        }
    }

    private final class Responder implements RSocket {
        @Override
        public Mono<Payload> requestResponse(Payload request) {
            return Mono.just(request);
        }

        @Override
        public Flux<Payload> requestChannel(Publisher<Payload> messages) {
            return Flux.from(messages)
                    .limitRate(batched ? RECORDS_IN_FLIGHT / ProtoSamples.BATCH : RECORDS_IN_FLIGHT)
                    .collect(() -> new long[1], (sum, next) -> sum[0] += checksumOf(next))
                    .map(sum -> ByteBufPayload.create(Unpooled.copyLong(sum[0])))
                    .onErrorComplete(CancellationException.class)
                    .flux();
        }
    }
}
