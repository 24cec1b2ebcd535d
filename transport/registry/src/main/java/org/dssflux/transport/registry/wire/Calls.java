package org.dssflux.transport.registry.wire;

import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.NULL;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.VALUE;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.codec.buffer.Field.items;

import java.util.List;
import java.util.Optional;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.Nothing;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;

/** The registry's calls, one for each method that a session must implement, and how its refusals travel. */
public final class Calls {
    /** "GPR" and a number. */
    private static final int TAG = 0x47505200;

    private static final List<Reason> REASONS = List.of(Reason.values());

    private static final DssType<Part> PART = Part.type();

    private static final DssType<Arrival> ARRIVAL = MessageCodec.of(
                    Arrival::new,
                    item(STRING, Arrival::member),
                    items(VALUE, Arrival::data),
                    item(INT32, Arrival::count))
            .asType(242, "registry_arrival");

    public static final CallTopic<List<Command>, Long> EXECUTE = CallTopic.of(TAG, Requests.COMMAND.list(), INT64);
    public static final CallTopic<Requests.Get, Part> GET = CallTopic.of(TAG + 1, Requests.GET, PART);
    public static final CallTopic<Selector, Part> AWAIT = CallTopic.of(TAG + 2, Requests.SELECTOR, PART);
    public static final CallTopic<List<Command>, Part> SUBSCRIBE = CallTopic.of(TAG + 3, Requests.COMMAND.list(), PART);
    public static final CallTopic<Nothing, Part> NOTIFICATIONS = CallTopic.of(TAG + 4, NULL, PART);
    public static final CallTopic<Barrier, Arrival> JOIN = CallTopic.of(TAG + 5, Requests.BARRIER, ARRIVAL);
    public static final CallTopic<Optional<String>, String> INDEX = CallTopic.of(TAG + 6, STRING.optional(), STRING);
    public static final CallTopic<Dump, String> DUMP = CallTopic.of(TAG + 7, Requests.DUMP, STRING);

    private Calls() {}

    /** Returns a refusal as the transport carries it. */
    public static StreamException toWire(RegistryException refusal) {
        return StreamException.application(1 + REASONS.indexOf(refusal.reason()), String.valueOf(refusal.getMessage()));
    }

    /** Returns the refusal that a failure stands for, if any, and otherwise the failure. */
    public static RuntimeException fromWire(StreamException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure.reason() == StreamException.Reason.CLOSED) {
            return new RegistryException(Reason.CLOSED, message);
        }
        if (failure.getCause() instanceof PeerException end
                && end.reason() == PeerException.Reason.CLOSED
                && end.getCause() == null) {
            return new RegistryException(
                    Reason.CLOSED, "the session is over: the registry has shut down, or this client has closed it");
        }
        boolean known = failure.code() >= 1 && failure.code() <= REASONS.size();
        return known ? new RegistryException(REASONS.get(failure.code() - 1), message) : failure;
    }
}
