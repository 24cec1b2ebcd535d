package org.dssflux.benchmarks;

import com.google.protobuf.ByteString;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.StreamObserver;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import org.dssflux.benchmarks.proto.Batch;
import org.dssflux.benchmarks.proto.CollectorGrpc;
import org.dssflux.benchmarks.proto.Ping;
import org.dssflux.benchmarks.proto.Stat;
import org.dssflux.benchmarks.proto.Total;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** gRPC with direct executors, its own window tuning, and a sender that follows readiness with a 256 KiB threshold. */
final class GrpcRig implements Rig {
    private static final Ping PING =
            Ping.newBuilder().setBody(ByteString.copyFrom(Rig.pingBody())).build();

    private final boolean batched;
    private final CollectorGrpc.CollectorStub stub;

    GrpcRig(boolean batched) throws IOException {
        this.batched = batched;
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress(NetUtil.LOCALHOST4, 0))
                .directExecutor()
                .addService(new Service())
                .build()
                .start();
        this.stub = CollectorGrpc.newStub(
                        NettyChannelBuilder.forAddress(server.getListenSockets().get(0))
                                .usePlaintext()
                                .directExecutor()
                                .disableRetry()
                                .build())
                .withOnReadyThreshold(256 * 1024);
    }

    @Override
    public Mono<Long> stream(int count) {
        return Mono.create(sink -> {
            if (batched) {
                stub.sendBatches(
                        new Sender<>(sink, ProtoSamples.batches(count), number -> ProtoSamples.batch(number, count)));
            } else {
                stub.send(new Sender<>(sink, count, ProtoSamples::at));
            }
        });
    }

    @Override
    public void ping(LongConsumer onReply, Consumer<Throwable> onError) {
        long[] crc = {0};
        stub.echo(
                PING,
                new Observer<>(
                        reply -> crc[0] = Rounds.crc(reply.getBody().asReadOnlyByteBuffer()),
                        onError,
                        () -> onReply.accept(crc[0])));
    }

    private static class Observer<T> implements StreamObserver<T> {
        private final Consumer<T> onNext;
        private final Consumer<Throwable> onError;
        private final Runnable onCompleted;

        Observer(Consumer<T> onNext, Consumer<Throwable> onError, Runnable onCompleted) {
            this.onNext = onNext;
            this.onError = onError;
            this.onCompleted = onCompleted;
        }

        @Override
        public void onNext(T value) {
            onNext.accept(value);
        }

        @Override
        public void onError(Throwable error) {
            onError.accept(error);
        }

        @Override
        public void onCompleted() {
            onCompleted.run();
        }
    }

    private static final class Sender<T> extends Observer<Total> implements ClientResponseObserver<T, Total> {
        private final MonoSink<Long> result;
        private final int messages;
        private final IntFunction<T> message;
        private volatile boolean cancelled;
        private int next;

        Sender(MonoSink<Long> result, int messages, IntFunction<T> message) {
            super(total -> result.success(total.getChecksum()), result::error, () -> {});
            this.result = result;
            this.messages = messages;
            this.message = message;
        }

        @Override
        public void beforeStart(ClientCallStreamObserver<T> call) {
            result.onCancel(() -> cancelled = true);
            call.setOnReadyHandler(() -> {
                while (next < messages && call.isReady()) {
                    call.onNext(message.apply(next));
                    next = cancelled ? messages : next + 1;
                    if (next == messages) {
                        call.onCompleted();
                    }
                }
            });
        }
    }

    private static final class Service extends CollectorGrpc.CollectorImplBase {
        @Override
        public StreamObserver<Stat> send(StreamObserver<Total> reply) {
            return summing(reply, ProtoSamples::checksum);
        }

        @Override
        public StreamObserver<Batch> sendBatches(StreamObserver<Total> reply) {
            return summing(reply, ProtoSamples::checksum);
        }

        @Override
        public void echo(Ping request, StreamObserver<Ping> reply) {
            reply.onNext(request);
            reply.onCompleted();
        }

        private static <T> StreamObserver<T> summing(StreamObserver<Total> reply, ToLongFunction<T> checksum) {
            long[] sum = {0};
            return new Observer<>(value -> sum[0] += checksum.applyAsLong(value), reply::onError, () -> {
                reply.onNext(Total.newBuilder().setChecksum(sum[0]).build());
                reply.onCompleted();
            });
        }
    }
}
