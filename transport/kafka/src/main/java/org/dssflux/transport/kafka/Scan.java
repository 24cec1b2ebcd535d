package org.dssflux.transport.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Reads the committed records of some partitions, each up to an offset. It blocks, and is not thread-safe. */
final class Scan implements AutoCloseable {
    static final long ENDLESS = Long.MAX_VALUE;

    private static final Duration POLL = Duration.ofMillis(50);

    /** Longer than a dead writer's transaction stays open, which holds readers back. */
    private static final Duration STALL = Duration.ofSeconds(90);

    private final Consumer<String, byte[]> consumer;
    private final Map<TopicPartition, Long> ends;
    private final Map<TopicPartition, Long> reached = new HashMap<>();

    /** The time spent asking since the last progress. A slow subscriber's time is no part of it. */
    private long stalledNanos;

    /** It starts at the beginning, or at the first record from a time on. */
    Scan(Clients clients, Map<TopicPartition, Long> ends, @Nullable Instant since) {
        this.ends = new HashMap<>(ends);
        this.consumer = clients.reader();
        try {
            consumer.assign(ends.keySet());
            if (since == null) {
                consumer.seekToBeginning(ends.keySet());
            } else {
                seek(Math.max(0, since.toEpochMilli()));
            }
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    private void seek(long millis) {
        // The ends come first, so that nothing which is written meanwhile is passed over.
        consumer.endOffsets(ends.keySet()).forEach(consumer::seek);
        consumer.offsetsForTimes(ends.keySet().stream().collect(Collectors.toMap(each -> each, each -> millis)))
                .forEach((partition, found) -> {
                    if (found != null) {
                        consumer.seek(partition, found.offset());
                    }
                });
    }

    /** Returns where partitions end, open transactions included. So all that was committed before lies below. */
    static Map<TopicPartition, Long> ends(Admin admin, Collection<TopicPartition> partitions) {
        return offsets(admin, partitions, OffsetSpec.latest());
    }

    static Map<TopicPartition, Long> offsets(Admin admin, Collection<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> asked =
                partitions.stream().collect(Collectors.toMap(each -> each, each -> which));
        return Clients.await(admin.listOffsets(asked).all()).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, end -> end.getValue().offset()));
    }

    /** Emits the records of a scan that is made for each subscriber. */
    static Flux<ConsumerRecord<String, byte[]>> flux(Callable<Scan> open) {
        return Flux.<List<ConsumerRecord<String, byte[]>>, Scan>generate(
                        open,
                        (scan, sink) -> {
                            if (scan.isDone()) {
                                sink.complete();
                            } else {
                                sink.next(scan.next());
                            }
                            return scan;
                        },
                        Scan::close)
                .cancelOn(Clients.BLOCKING)
                .subscribeOn(Clients.BLOCKING)
                .flatMapIterable(records -> records, 1);
    }

    /** Reads until a record matches. */
    Optional<ConsumerRecord<String, byte[]>> find(Predicate<ConsumerRecord<String, byte[]>> wanted) {
        Optional<ConsumerRecord<String, byte[]>> found = Optional.empty();
        while (found.isEmpty() && !isDone()) {
            found = next().stream().filter(wanted).findFirst();
        }
        return found;
    }

    boolean isDone() {
        return ends.isEmpty();
    }

    /** Returns the next records, of which there may be none. */
    List<ConsumerRecord<String, byte[]>> next() {
        long start = System.nanoTime();
        ConsumerRecords<String, byte[]> polled = consumer.poll(POLL);
        stalledNanos += System.nanoTime() - start;
        List<ConsumerRecord<String, byte[]>> records = new ArrayList<>(polled.count());
        Map.copyOf(ends).forEach((partition, end) -> {
            polled.records(partition).stream()
                    .filter(record -> record.offset() < end)
                    .forEach(records::add);
            if (end != ENDLESS) {
                checkProgress(partition, end);
            }
        });
        if (!ends.containsValue(ENDLESS) && stalledNanos > STALL.toNanos()) {
            throw new KafkaException("nothing could be read from " + ends.keySet() + " for " + STALL.toSeconds()
                    + " s: a broker is away, or a transaction has been left open");
        }
        return records;
    }

    private void checkProgress(TopicPartition partition, long end) {
        long position = consumer.position(partition);
        if (!Long.valueOf(position).equals(reached.put(partition, position))) {
            stalledNanos = 0;
        }
        if (position >= end) {
            ends.remove(partition);
            consumer.pause(List.of(partition));
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
