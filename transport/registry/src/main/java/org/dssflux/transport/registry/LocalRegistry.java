package org.dssflux.transport.registry;

import static org.dssflux.transport.registry.model.Subscription.Action.ADD_ENTRY;
import static org.dssflux.transport.registry.model.Subscription.Action.PRE_EXISTING;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_FRM;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_TO;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.orte.guard.Guard;
import org.dssflux.transport.registry.engine.Engine;
import org.dssflux.transport.registry.engine.Member;
import org.dssflux.transport.registry.engine.Recipient;
import org.dssflux.transport.registry.engine.Session;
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
import org.reactivestreams.Subscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Scheduler;

/** A session on an engine in this process. The server has one for each of its clients. */
final class LocalRegistry implements Registry {
    private record Inbox(Mailbox<Notification> mailbox, Recipient recipient, AtomicBoolean taken) {}

    private final Engine engine;
    private final Session session;
    private final Backlog backlog;
    private final Executor delivery;
    private final Scheduler timer;
    private volatile Inbox inbox;

    LocalRegistry(Engine engine, Session session, Backlog backlog, Executor delivery, Scheduler timer) {
        this.engine = engine;
        this.session = session;
        this.backlog = backlog;
        this.delivery = delivery;
        this.timer = timer;
        this.inbox = newInbox();
    }

    private Inbox newInbox() {
        Mailbox<Notification> mailbox = new Mailbox<>(backlog, delivery);
        return new Inbox(mailbox, new Recipient(session, Recipient.Kind.MAILBOX, mailbox), new AtomicBoolean());
    }

    @Override
    public Mono<Long> execute(Command... commands) {
        List<Command> steps = List.of(commands);
        return Guard.of(Mono.fromSupplier(() -> engine.execute(inbox.recipient(), steps)));
    }

    @Override
    public Mono<Snapshot> get(Selector selector, KeyValue... conditions) {
        List<KeyValue> required = List.of(conditions);
        return Guard.of(Mono.fromSupplier(() -> engine.get(session, selector, required)));
    }

    @Override
    public Mono<Change> await(Selector selector) {
        Subscription writes =
                Subscription.of(selector).withActions(PRE_EXISTING, ADD_ENTRY, VALUE_CHG_TO, VALUE_CHG_FRM);
        Comparator<Change> byAge =
                Comparator.comparingLong(change -> change.entry().revision());
        return Guard.of(stream(Recipient.Kind.WAITER, List.of(Command.subscribe(writes)))
                .<Change>handle((message, found) ->
                        message.changes().stream().max(byAge).ifPresent(found::next))
                .next());
    }

    @Override
    public Flux<Notification> subscribe(Command... commands) {
        return Guard.of(stream(Recipient.Kind.STREAM, List.of(commands)));
    }

    private Flux<Notification> stream(Recipient.Kind kind, List<Command> steps) {
        return Flux.from(subscriber -> {
            Mailbox<Notification> mailbox = new Mailbox<>(backlog, delivery);
            Recipient recipient = new Recipient(session, kind, mailbox);
            start(mailbox, subscriber, () -> engine.execute(recipient, steps), () -> engine.cancel(recipient));
        });
    }

    @Override
    public Flux<Notification> notifications() {
        return Guard.of(Flux.<Notification>from(subscriber -> {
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
        }));
    }

    @Override
    public Flux<Arrival> join(Barrier barrier) {
        return Guard.of(Flux.<Arrival>from(subscriber -> {
            Mailbox<Arrival> mailbox = new Mailbox<>(backlog, delivery);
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
            Mailbox<T> mailbox, Subscriber<? super T> subscriber, Runnable register, Runnable cleanUp) {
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
        return Guard.of(Flux.defer(() -> Flux.fromIterable(engine.index(session, null))));
    }

    @Override
    public Flux<String> index(String segment) {
        Objects.requireNonNull(segment, "segment");
        return Guard.of(Flux.defer(() -> Flux.fromIterable(engine.index(session, segment))));
    }

    @Override
    public Flux<String> dump(Dump dump) {
        return Guard.of(
                Flux.defer(() -> Flux.fromIterable(engine.dump(session, dump))).concatMapIterable(Supplier::get));
    }

    @Override
    public void close() {
        engine.close(session);
    }
}
