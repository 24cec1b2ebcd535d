package org.dssflux.transport.stats;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.LogBatch;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.PstatReport;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads reports back from a collector's recording or an agent's spool, whether they are {@link HostReport}s or {@link PstatReport}s. */
@CheckReturnValue
public final class Reports {
    private Reports() {}

    /**
     * Emits the reports that a file or a directory of segments has now, each agent's in their order. It passes over other
     * topics unless there is nothing else, and fails as {@link Log#read} does.
     */
    public static Flux<HostReport> read(Path recording) {
        return read(recording, bytes -> {});
    }

    /** Also tells a listener, on the reading thread, how many of the recording's bytes are behind it. */
    public static Flux<HostReport> read(Path recording, LongConsumer bytesRead) {
        return Flux.defer(() -> {
            BytesBehind behind = new BytesBehind();
            return of(Log.readBatches(recording, Log.EARLIEST).doOnNext(batch -> bytesRead.accept(behind.of(batch))))
                    .switchIfEmpty(Mono.defer(() -> behind.segment == null
                            ? Mono.empty()
                            : Mono.error(new DssException(
                                    Text.printable(recording + " holds other messages, and no reports")))));
        });
    }

    /** Emits the reports in a log's batches, such as those of {@link Log#followBatches}. */
    public static Flux<HostReport> of(Flux<LogBatch> batches) {
        return Flux.defer(() -> {
            Function<LogBatch, List<HostReport>> records = LogBatch.reader(HostReport.TOPIC);
            Function<LogBatch, List<PstatReport>> pstats = LogBatch.reader(PstatReport.TOPIC);
            return batches.concatMap(
                    batch -> {
                        List<HostReport> reports = new ArrayList<>(records.apply(batch));
                        pstats.apply(batch).forEach(report -> reports.add(report.toHostReport()));
                        return Flux.fromIterable(reports);
                    },
                    0);
        });
    }

    /**
     * Tells whether a log starts with anything but reports, and so should get none. It blocks, and says no where there is no
     * first frame to judge by.
     */
    public static boolean startsWithOtherData(Path log) {
        LogBatch first = Log.readBatches(log, Log.EARLIEST)
                .onErrorComplete(DssException.class)
                .blockFirst();
        try {
            return first != null
                    && first.values(HostReport.TOPIC).isEmpty()
                    && first.values(PstatReport.TOPIC).isEmpty()
                    && first.values(Topic.frames()).stream()
                            .flatMap(frame -> SchemaFrame.from(frame).stream())
                            .noneMatch(schema -> schema.tag() == HostReport.TOPIC.tag());
        } catch (DssException notAReport) {
            return true;
        }
    }

    private static final class BytesBehind {
        private @Nullable Path segment;
        private long inEarlierSegments;
        private long place;

        long of(LogBatch batch) {
            if (!batch.file().equals(segment)) {
                segment = batch.file();
                inEarlierSegments += place;
            }
            place = batch.place();
            return inEarlierSegments + place;
        }
    }
}
