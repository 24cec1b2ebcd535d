package org.dssflux.codec.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;

import com.sun.management.ThreadMXBean;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Streams;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.internal.Unpacker;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;
import org.junit.jupiter.api.Test;

/**
 * Feeds one huge value in pieces of 16 bytes and counts the work: the bytes that the reader passes over in all its
 * tries, and the bytes allocated, which cover regrowing the gathered input and the scanner's steps. Starting again at
 * each piece would cost tens of thousands of times the input.
 */
class LinearWorkTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private long bytesRead;

    @Test
    void aStringOfEightMebibytes() {
        String text = "x".repeat(8 << 20);
        check(counting(DssTypes.STRING), text, OOB, 6);
        check(counting(DssTypes.STRING), text, BARE, 6);
    }

    @Test
    void aNodeWithManyDevices() {
        NodeStats node = new NodeStats(
                1,
                2,
                3,
                4,
                5,
                6,
                7,
                8,
                9,
                10,
                11,
                Timeval.ZERO,
                Collections.nCopies(10_000, new NodeStats.Disk("sda", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)),
                Collections.nCopies(10_000, new NodeStats.Interface("eth0", 1, 2, 3, 4, 5, 6)));
        check(counting(DssTypes.NODE_STAT), node, OOB, 30);
        check(counting(DssTypes.NODE_STAT), node, BARE, 30);
    }

    @Test
    void longListsInABareBuffer() {
        check(countingMessages(DssTypes.STRING.list()), Collections.nCopies(100_000, "a short one"), BARE, 30);
        List<Samples.Probe> probes = Collections.nCopies(50_000, new Samples.Probe("node", 0.5));
        check(countingMessages(Samples.PROBE.list()), probes, BARE, 60);
    }

    @Test
    void aListThatCanNeverFit() {
        Topic<List<Long>> topic = Topic.of(TAG, countingMessages(DssTypes.INT64.list()));
        Unpacker<List<Long>> unpacker = new Unpacker<>(topic, BARE.withMaxFrameBytes(100_000));
        ByteBuf input = Unpooled.buffer().writeInt(20_000).writeZero(80_000);

        while (input.isReadable()) {
            assertThat(unpacker.next(input.readSlice(4))).isNull();
        }

        assertThat(bytesRead).isLessThan(3L * input.writerIndex());
    }

    private <T> void check(DssCodec<T> codec, T value, FrameOptions options, int allocatedPerByte) {
        Topic<T> topic = Topic.of(TAG, codec);
        byte[] bytes = Streams.encode(List.of(value), topic, options);
        ByteBuf input = Unpooled.wrappedBuffer(bytes).writerIndex(0);
        Unpacker<T> unpacker = new Unpacker<>(topic, options);
        bytesRead = 0;
        long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();

        T decoded = null;
        while (input.writerIndex() < bytes.length) {
            decoded = unpacker.next(input.writerIndex(Math.min(bytes.length, input.writerIndex() + 16)));
            if (bytesRead > 3L * bytes.length) {
                break;
            }
        }

        long allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
        assertThat(bytesRead).isBetween(bytes.length - 68L, 3L * bytes.length);
        assertThat(allocated).isLessThan((long) allocatedPerByte * bytes.length);
        assertThat(value.equals(decoded))
                .as("the value came with its last byte")
                .isTrue();
    }

    private <T> DssType<T> counting(DssType<T> type) {
        SimpleType<T> simple = (SimpleType<T>) type;
        return SimpleType.of(
                type.id(), type.name(), simple.valueLayout(), 0, simple::writeValue, counted(simple::readValue));
    }

    private <T> DssCodec<T> countingMessages(DssCodec<T> codec) {
        return new Groups.Composed<>(codec.schema(), codec.layout(), false, codec::write, counted(codec::read));
    }

    private <T> Function<Input, T> counted(Function<Input, T> reader) {
        return in -> {
            int start = in.position;
            T value = reader.apply(in);
            bytesRead += in.position - start;
            return value;
        };
    }
}
