package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ByteQueueTest {
    private final Random random = new Random(11);
    private final AtomicLong gauge = new AtomicLong();
    private final Account account = new Budget(1).open(Use.TRICKLE);

    private record Modelled(ByteQueue queue, ByteBuf model) {}

    @Test
    void queuesThatShareSegmentsKeepTheirOwnBytes() throws Exception {
        FutureTask<Void> steps = new FutureTask<>(this::takeRandomSteps, null);
        // Netty recycles only on its own threads.
        new FastThreadLocalThread(steps).start();
        steps.get();
    }

    private void takeRandomSteps() {
        List<Modelled> all = Stream.generate(() -> new Modelled(new ByteQueue(account, gauge), Unpooled.buffer()))
                .limit(3)
                .toList();
        for (int step = 0; step < 5_000; step++) {
            Modelled one = all.get(random.nextInt(all.size()));
            change(one.queue(), one.model());
            compare(one.queue(), one.model());
            assertThat(gauge)
                    .hasValue(all.stream()
                            .mapToLong(each -> each.model().readableBytes())
                            .sum());
            assertThat(account.held()).isBetween(gauge.get(), gauge.get() + 2L * all.size() * ByteQueue.SEGMENT_BYTES);
        }
        all.forEach(each -> each.queue().close());
        assertThat(account.held()).isZero();
    }

    private void change(ByteQueue queue, ByteBuf model) {
        int choice = random.nextInt(10);
        if (choice < 6) {
            byte[] bytes = new byte[random.nextInt(1 << random.nextInt(17))];
            random.nextBytes(bytes);
            queue.append(Unpooled.wrappedBuffer(bytes));
            model.writeBytes(bytes);
        } else if (choice < 9) {
            int count = choice == 6 ? model.readableBytes() : random.nextInt(model.readableBytes() + 1);
            queue.skipTo(queue.start() + count);
            model.skipBytes(count).discardReadBytes();
        } else {
            assertThat(queue.takeBack()).isEqualTo(queue.start());
            model.clear();
        }
    }

    private void compare(ByteQueue queue, ByteBuf model) {
        int offset = random.nextInt(model.readableBytes() + 1);
        int count = random.nextInt(model.readableBytes() - offset + 1);
        ByteBuf copy = Unpooled.buffer();
        queue.copyTo(copy, queue.start() + offset, count);

        assertThat(queue.size()).isEqualTo(model.readableBytes());
        assertThat(ByteBufUtil.getBytes(copy)).isEqualTo(ByteBufUtil.getBytes(model, offset, count));
    }
}
