package org.dssflux.transport.simulation;

import java.util.List;
import org.dssflux.codec.value.Bytes;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;

/** A subscriber whose demand the simulation decides, and which checks that a call's values come once each and in order. */
final class Tap extends BaseSubscriber<Bytes> {
    final Sinks.Empty<Void> result = Sinks.empty();
    private final Plan plan;
    private final List<String> faults;
    private long pending;
    private boolean subscribed;
    int received;
    int endings;
    Throwable error;

    Tap(Plan plan, long firstDemand, List<String> faults) {
        this.plan = plan;
        this.pending = firstDemand;
        this.faults = faults;
    }

    void allow(long count) {
        if (subscribed) {
            request(count);
        } else {
            pending = Operators.addCap(pending, count);
        }
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        subscribed = true;
        if (pending > 0) {
            request(pending);
        }
    }

    @Override
    protected void hookOnNext(Bytes value) {
        if (!value.equals(plan.value(received))) {
            faults.add(plan + " got value " + Plan.indexOf(value) + " of " + value.size() + " bytes in place of "
                    + received);
        }
        received++;
    }

    @Override
    protected void hookOnComplete() {
        endings++;
        result.tryEmitEmpty();
    }

    @Override
    protected void hookOnError(Throwable failure) {
        endings++;
        error = failure;
        result.tryEmitError(failure);
    }
}
