package org.dssflux.transport.registry;

import static org.dssflux.transport.registry.model.Subscription.Action.ADD_ENTRY;
import static org.dssflux.transport.registry.model.Subscription.Action.PRE_EXISTING;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_FRM;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_TO;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.orte.guard.ResultGuard;
import org.dssflux.transport.registry.engine.DumpLine;
import org.dssflux.transport.registry.engine.Engine;
import org.dssflux.transport.registry.engine.Holdings;
import org.dssflux.transport.registry.engine.Member;
import org.dssflux.transport.registry.engine.Outlet;
import org.dssflux.transport.registry.engine.Recipient;
import org.dssflux.transport.registry.engine.RegistrySession;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.wire.Part;
import org.dssflux.transport.registry.wire.Parts;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;

/** A session on an engine in this process. The server has one for each of its clients. */
final class LocalRegistry implements Registry {
    /** A large read waits for room no longer than this, since those before it may have stalled. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private static final Duration RECHECK = Duration.ofMillis(50);

    private record Inbox(SubscriberQueue<Part> mailbox, Recipient recipient, AtomicBoolean taken) {}

    private final Engine engine;
    private final RegistrySession session;
    private final long maxBacklog;
    private final Pace pace;
    private final Scheduler timer;
    private final Sinks.Empty<Void> closed = Sinks.empty();
    private volatile boolean closing;
    private volatile Inbox inbox;

    LocalRegistry(Engine engine, RegistrySession session, long maxBacklog, Pace pace, Scheduler timer) {
        this.engine = engine;
        this.session = session;
        this.maxBacklog = maxBacklog;
        this.pace = pace;
        this.timer = timer;
        this.inbox = newInbox();
    }

    private <T> SubscriberQueue<T> mailbox(Pace delivery) {
        return new SubscriberQueue<>(engine.holdings(), maxBacklog, delivery);
    }

    private Inbox newInbox() {
        SubscriberQueue<Part> mailbox = mailbox(pace);
        return new Inbox(mailbox, new Recipient(session, Recipient.Kind.MAILBOX, mailbox), new AtomicBoolean());
    }

    @Override
    public Mono<Long> execute(Command... commands) {
        List<Command> steps = List.of(commands);
        return ResultGuard.of(Mono.fromSupplier(() -> engine.execute(inbox.recipient(), steps)));
    }

    @Override
    public Mono<Snapshot> get(Selector selector, KeyValue... conditions) {
        List<KeyValue> required = List.of(conditions);
        return ResultGuard.of(Mono.fromSupplier(() -> engine.get(session, selector, required)));
    }

    Flux<Part> getParts(Selector selector, List<KeyValue> conditions) {
        return whenRoom(
                () -> engine.findsMany(session, selector),
                result(reader -> engine.get(session, selector, conditions, reader)));
    }

    @Override
    public Mono<Change> await(Selector selector) {
        Subscription writes =
                Subscription.of(selector).withActions(PRE_EXISTING, ADD_ENTRY, VALUE_CHG_TO, VALUE_CHG_FRM);
        return ResultGuard.of(Parts.toNewest(stream(Recipient.Kind.WAITER, List.of(Command.subscribe(writes)))));
    }

    @Override
    public Flux<Change> watch(Selector selector) {
        return ResultGuard.of(Parts.toChanges(subscribeParts(List.of(Watches.fromSnapshot(selector)))));
    }

    @Override
    public Flux<Change> watch(Selector selector, long afterRevision) {
        return ResultGuard.of(Parts.toChanges(subscribeParts(List.of(Watches.after(selector, afterRevision)))));
    }

    @Override
    public Flux<Notification> subscribe(Command... commands) {
        return ResultGuard.of(Parts.toMessages(subscribeParts(List.of(commands))));
    }

    Flux<Part> subscribeParts(List<Command> steps) {
        return whenRoom(() -> startsWithMany(steps), stream(Recipient.Kind.STREAM, steps));
    }

    private boolean startsWithMany(List<Command> steps) {
        return steps.stream()
                .flatMap(step -> step instanceof Command.Subscribe subscribe
                        ? subscribe.subscriptions().stream()
                        : Stream.empty())
                .filter(subscription -> subscription.actions().contains(PRE_EXISTING))
                .flatMap(subscription -> subscription.selectors().stream())
                .anyMatch(selector -> engine.findsMany(session, selector));
    }

    /**
     * Holds a client's large read back while earlier ones keep many old versions alive. They then finish, where one
     * more version could have had them turned away. A request in this process never waits.
     */
    private <T> Flux<T> whenRoom(BooleanSupplier isLarge, Flux<T> read) {
        Holdings holdings = engine.holdings();
        return Flux.defer(() -> pace == Pace.IN_TURNS && holdings.isCrowded() && isLarge.getAsBoolean()
                ? Flux.interval(RECHECK, timer)
                        .take(LONGEST_WAIT.dividedBy(RECHECK), false)
                        .takeWhile(tick -> holdings.isCrowded())
                        .thenMany(read)
                : read);
    }

    /** Returns a result that is there when the request has run. In this process it comes on the caller's thread. */
    private <T> Flux<T> result(Consumer<Outlet<T>> request) {
        return Flux.from(subscriber -> {
            SubscriberQueue<T> mailbox = mailbox(pace == Pace.APART ? Pace.INLINE : pace);
            start(mailbox, subscriber, () -> request.accept(mailbox), () -> {});
        });
    }

    private Flux<Part> stream(Recipient.Kind kind, List<Command> steps) {
        return Flux.from(subscriber -> {
            SubscriberQueue<Part> mailbox = mailbox(pace);
            Recipient recipient = new Recipient(session, kind, mailbox);
            start(mailbox, subscriber, () -> engine.execute(recipient, steps), () -> engine.cancel(recipient));
        });
    }

    @Override
    public Flux<Notification> notifications() {
        return ResultGuard.of(Parts.toMessages(notificationParts()));
    }

    Flux<Part> notificationParts() {
        return Flux.from(subscriber -> {
            Inbox current = inbox;
            if (current.taken().getAndSet(true)) {
                Operators.error(
                        subscriber,
                        new RegistryException(
                                Reason.BAD_PARAM, "the session's notifications already have a subscriber"));
                return;
            }
            start(current.mailbox(), subscriber, () -> engine.listen(current.recipient()), () -> {
                inbox = newInbox();
                engine.cancel(current.recipient());
            });
        });
    }

    @Override
    public Flux<Arrival> join(Barrier barrier) {
        return ResultGuard.of(Flux.<Arrival>from(subscriber -> {
            SubscriberQueue<Arrival> mailbox = mailbox(pace);
            Member member = new Member(session, barrier, mailbox);
            Disposable.Swap deadline = Disposables.swap();
            Runnable arrive = () -> {
                engine.arrive(member);
                deadline.update(timer.schedule(
                        () -> engine.expire(member), barrier.timeout().toMillis(), TimeUnit.MILLISECONDS));
            };
            start(mailbox, subscriber, arrive, () -> {
                deadline.dispose();
                engine.leave(member);
            });
        }));
    }

    /** Registers before the subscriber can cancel, so that the clean-up never comes first. */
    private static <T> void start(
            SubscriberQueue<T> mailbox, Subscriber<? super T> subscriber, Runnable register, Runnable cleanUp) {
        try {
            register.run();
        } catch (RuntimeException refusal) {
            mailbox.cancel();
            cleanUp.run();
            Operators.error(subscriber, refusal);
            return;
        }
        mailbox.subscribe(subscriber, cleanUp);
    }

    @Override
    public Flux<String> index() {
        return names(null);
    }

    @Override
    public Flux<String> index(String segment) {
        return names(Objects.requireNonNull(segment, "segment"));
    }

    private Flux<String> names(@Nullable String segment) {
        return ResultGuard.of(
                whenRoom(() -> segment != null, result(reader -> engine.index(session, segment, reader))));
    }

    @Override
    public Flux<String> dump(Dump dump) {
        Flux<DumpLine> lines = result(reader -> engine.dump(session, dump, reader));
        return ResultGuard.of(
                whenRoom(() -> dump.subject() != Dump.Subject.SIZE, lines).map(DumpLine::text));
    }

    @Override
    public Mono<Void> shutdown() {
        return ResultGuard.of(Mono.fromRunnable(this::dispose));
    }

    @Override
    public void dispose() {
        closing = true;
        engine.close(session);
        closed.tryEmitEmpty();
    }

    @Override
    public boolean isDisposed() {
        return closing;
    }

    @Override
    public Mono<Void> onClose() {
        return ResultGuard.of(closed.asMono());
    }
}
