package org.dssflux.transport.registry.wire;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.NULLABLE_STRING;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.VALUE;
import static org.dssflux.codec.buffer.DssTypes.enumeration;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.codec.buffer.Field.items;

import java.time.Duration;
import java.util.List;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;

/** The codecs of what a client sends. */
public final class Requests {
    /** A get and its conditions. */
    public record Get(Selector selector, List<KeyValue> conditions) {}

    static final MessageCodec<Selector> SELECTOR = MessageCodec.of(
            Selector::new,
            item(STRING, Selector::segment),
            items(STRING, Selector::tokens),
            items(STRING, Selector::keys),
            item(Fields.MODES, Selector::modes));

    static final MessageCodec<Get> GET =
            MessageCodec.of(Get::new, item(SELECTOR, Get::selector), items(VALUE, Get::conditions));

    static final MessageCodec<Barrier> BARRIER = MessageCodec.of(
            Barrier::new,
            item(STRING, Barrier::name),
            item(INT32, Barrier::size),
            item(STRING, Barrier::member),
            items(VALUE, Barrier::data),
            item(INT64.map(Duration::ofMillis, Duration::toMillis), Barrier::timeout));

    static final MessageCodec<Dump> DUMP = MessageCodec.of(
            Dump::new,
            item(enumeration(Dump.Subject.class), Dump::subject),
            item(NULLABLE_STRING, Dump::name),
            item(INT32, Dump::number),
            item(BOOL, Dump::escaped));

    private static final MessageCodec<Subscription> SUBSCRIPTION = MessageCodec.of(
            Subscription::new,
            item(INT32, Subscription::id),
            item(NULLABLE_STRING, Subscription::name),
            item(Fields.flags(Subscription.Action.class), Subscription::actions),
            items(SELECTOR, Subscription::selectors),
            item(Fields.nullable(INT64), Subscription::after));

    private static final MessageCodec<Trigger.Counters> COUNTERS = MessageCodec.of(
            Trigger.Counters::new, item(SELECTOR, Trigger.Counters::selector), items(VALUE, Trigger.Counters::levels));

    private static final MessageCodec<Trigger> TRIGGER = MessageCodec.of(
            Trigger::new,
            item(INT32, Trigger::id),
            item(NULLABLE_STRING, Trigger::name),
            item(Fields.flags(Trigger.Action.class), Trigger::actions),
            items(COUNTERS, Trigger::counters));

    private static final MessageCodec<Command.Put> PUT = MessageCodec.of(
            Command.Put::new, item(SELECTOR, Command.Put::selector), items(VALUE, Command.Put::entries));

    private static final MessageCodec<Command.Require> REQUIRE = MessageCodec.of(
            Command.Require::new, item(SELECTOR, Command.Require::selector), item(INT64, Command.Require::revision));

    private static final MessageCodec<Command.Subscribe> SUBSCRIBE = MessageCodec.of(
            Command.Subscribe::new,
            items(SUBSCRIPTION, Command.Subscribe::subscriptions),
            items(TRIGGER, Command.Subscribe::triggers));

    static final DssType<Command> COMMAND = Choice.among(
            240,
            "registry_command",
            List.of(
                    new Choice<>(Command.Put.class, PUT),
                    new Choice<>(Command.Delete.class, SELECTOR.map(Command.Delete::new, Command.Delete::selector)),
                    new Choice<>(
                            Command.Increment.class, SELECTOR.map(Command.Increment::new, Command.Increment::selector)),
                    new Choice<>(
                            Command.Decrement.class, SELECTOR.map(Command.Decrement::new, Command.Decrement::selector)),
                    new Choice<>(Command.Require.class, REQUIRE),
                    new Choice<>(
                            Command.CleanupProcess.class,
                            NAME.map(Command.CleanupProcess::new, Command.CleanupProcess::process)),
                    new Choice<>(Command.Subscribe.class, SUBSCRIBE),
                    new Choice<>(
                            Command.Unsubscribe.class, INT32.map(Command.Unsubscribe::new, Command.Unsubscribe::id)),
                    new Choice<>(
                            Command.CancelTrigger.class,
                            INT32.map(Command.CancelTrigger::new, Command.CancelTrigger::id)),
                    new Choice<>(Command.Progress.class, MessageCodec.of(Command.Progress::new))));

    private Requests() {}
}
