package org.dssflux.transport.micrometer;

import java.util.function.LongBinaryOperator;
import org.dssflux.transport.PeerMetrics.TopicMetrics;

/** A topic's counters, in a form that can be summed. */
record Traffic(
        long valuesSent, long valuesReceived, long bytesSent, long bytesReceived, long stalledNanos, long dropped) {
    static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, 0);

    static Traffic of(TopicMetrics counters) {
        return new Traffic(
                counters.valuesSent(),
                counters.valuesReceived(),
                counters.bytesSent(),
                counters.bytesReceived(),
                counters.stalled().toNanos(),
                counters.dropped());
    }

    Traffic plus(Traffic other) {
        return combine(other, Long::sum);
    }

    Traffic minus(Traffic other) {
        return combine(other, (own, others) -> own - others);
    }

    Traffic max(Traffic other) {
        return combine(other, Math::max);
    }

    private Traffic combine(Traffic other, LongBinaryOperator operator) {
        return new Traffic(
                operator.applyAsLong(valuesSent, other.valuesSent),
                operator.applyAsLong(valuesReceived, other.valuesReceived),
                operator.applyAsLong(bytesSent, other.bytesSent),
                operator.applyAsLong(bytesReceived, other.bytesReceived),
                operator.applyAsLong(stalledNanos, other.stalledNanos),
                operator.applyAsLong(dropped, other.dropped));
    }
}
