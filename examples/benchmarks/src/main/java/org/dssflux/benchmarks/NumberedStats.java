package org.dssflux.benchmarks;

import io.netty.buffer.ByteBufUtil;
import java.util.List;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The numbered statistics that the streams carry. Each sender builds its own kind of record from them. */
final class NumberedStats {
    static final Topic<ProcessStats> TOPIC = Topic.of(200, DssTypes.PSTAT);
    static final String NODE = "node042";
    static final String COMMAND = "lmp_mpi";

    private NumberedStats() {}

    static ProcessStats at(int i) {
        float size = size(i);
        return new ProcessStats(
                NODE,
                i & 1023,
                30_000 + (i & 4095),
                COMMAND,
                'R',
                new Timeval(1234, i & 0x7FFFF),
                20,
                (short) 8,
                size,
                size * 4,
                size + 16,
                size * 5,
                (short) (i & 63),
                new Timeval(1_700_000_000, 123_456));
    }

    static Flux<ProcessStats> first(int count) {
        return Flux.range(0, count).map(NumberedStats::at);
    }

    static float size(int i) {
        return 400 + (i & 4095) / 16f;
    }

    static long checksum(ProcessStats s) {
        return s.node().length()
                + s.command().length()
                + s.cpuTime().seconds()
                + s.rank()
                + s.pid()
                + s.state()
                + s.cpuTime().microseconds()
                + s.priority()
                + s.threads()
                + s.processor()
                + s.sampleTime().seconds()
                + s.sampleTime().microseconds()
                + (long) ((s.pss() + s.vsize() + s.rss() + s.peakVsize()) * 16);
    }

    static long checksumOfFirst(int count) {
        return IntStream.range(0, count).mapToLong(i -> checksum(at(i))).sum();
    }

    /** Adds up the checksums of a stream without boxing. */
    static Mono<Long> total(Flux<ProcessStats> stats) {
        return stats.collect(() -> new long[1], (sum, next) -> sum[0] += checksum(next))
                .map(sum -> sum[0]);
    }

    /** Returns the encoder's chunks for the first samples, which are whole frames. */
    static List<byte[]> frames(int count) {
        return first(count)
                .transform(DssFlux.encode(TOPIC))
                .map(chunk -> {
                    byte[] bytes = ByteBufUtil.getBytes(chunk);
                    chunk.release();
                    return bytes;
                })
                .toStream()
                .toList();
    }
}
