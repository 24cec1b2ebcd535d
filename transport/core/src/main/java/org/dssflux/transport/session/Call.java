package org.dssflux.transport.session;

import java.time.Duration;
import java.util.function.Supplier;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Progress;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.util.context.ContextView;

/** A stream as the side that opens it sees it: what goes out, what comes back, and who is told the result. */
public final class Call {
    /** Told of a call's fate, on the strand. */
    interface Observer {
        void onProgress(Progress progress);

        void onResult(@Nullable Throwable error);
    }

    final Outgoing outgoing;
    final ContextView context;
    final Observer observer;

    @Nullable
    Topic<?> replyTopic;

    @Nullable
    Inbox<?> replies;

    @Nullable
    Duration deadline;

    /** Whether it finishes work that was accepted before a close began. */
    boolean isBacklog;

    /** Set by the session; runs on the strand. */
    Runnable cancel = () -> {};

    /** Set by the session; runs on the strand when the subscriber has made room for more replies. */
    Runnable onRoom = () -> {};

    private Call(Outgoing outgoing, ContextView context, Observer observer) {
        this.outgoing = outgoing;
        this.context = context;
        this.observer = observer;
    }

    /** Sends a stream that has no reply, and emits its latest progress. */
    public static Flux<Progress> send(Session session, Supplier<Outgoing> outgoing, boolean isBacklog) {
        return Guard.around(Flux.<Progress>create(
                sink -> {
                    Call call = new Call(outgoing.get(), sink.contextView(), new Observer() {
                        @Override
                        public void onProgress(Progress progress) {
                            sink.next(progress);
                        }

                        @Override
                        public void onResult(@Nullable Throwable error) {
                            if (error == null) {
                                sink.complete();
                            } else if (!sink.isCancelled()) {
                                sink.error(error);
                            }
                        }
                    });
                    call.isBacklog = isBacklog;
                    session.start(call);
                    sink.onCancel(() -> session.strand.execute(() -> call.cancel.run()));
                },
                FluxSink.OverflowStrategy.LATEST));
    }

    /** Sends a stream and emits the replies. */
    public static <Q, R> Flux<R> exchange(
            Session session, CallTopic<Q, R> topic, Publisher<? extends Q> requests, @Nullable Duration deadline) {
        return Guard.around(Flux.<R>deferContextual(context -> {
            Inbox<R> replies = new Inbox<>(
                    session, topic.reply(), session.environment.budget().open());
            Call call = new Call(Outgoing.of(session, topic.request(), requests, null), context, new Observer() {
                @Override
                public void onProgress(Progress progress) {}

                @Override
                public void onResult(@Nullable Throwable error) {
                    replies.end(error);
                }
            });
            call.replyTopic = topic.reply();
            call.replies = replies;
            call.deadline = deadline;
            replies.onChange(call::onRepliesChanged);
            session.start(call);
            return replies;
        }));
    }

    private void onRepliesChanged() {
        (replies != null && replies.isStopped() ? cancel : onRoom).run();
    }
}
