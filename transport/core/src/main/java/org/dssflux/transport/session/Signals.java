package org.dssflux.transport.session;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.Field.item;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.session.Signal.Close;
import org.dssflux.transport.session.Signal.Credit;
import org.dssflux.transport.session.Signal.End;
import org.dssflux.transport.session.Signal.Fault;
import org.dssflux.transport.session.Signal.Goodbye;
import org.dssflux.transport.session.Signal.Hello;
import org.dssflux.transport.session.Signal.Open;
import org.dssflux.transport.session.Signal.Ping;
import org.dssflux.transport.session.Signal.Pong;
import org.dssflux.transport.session.Signal.Resume;
import org.dssflux.transport.session.Signal.Resumed;
import org.dssflux.transport.session.Signal.Shape;
import org.dssflux.transport.session.Signal.Status;
import org.dssflux.transport.session.Signal.Terms;
import org.dssflux.transport.session.Signal.Welcome;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The bytes of each signal: its kind, then its fields. Unknown kinds and trailing fields are a later version's. */
public final class Signals {
    /** The largest payload of a signal. */
    static final int MAX_BYTES = 16 * 1024;

    private record Kind<S extends Signal>(int code, Class<S> type, MessageCodec<S> codec) {
        void write(DssWriter writer, Signal signal) {
            writer.write(UINT8, code).write(codec, type.cast(signal));
        }
    }

    private static final MessageCodec<Terms> TERMS = MessageCodec.of(
            Terms::new,
            item(INT32, Terms::version),
            item(INT64, Terms::instance),
            item(INT32, Terms::maxStreams),
            item(INT64, Terms::silenceMillis));
    private static final MessageCodec<Shape> SHAPE =
            MessageCodec.of(Shape::new, item(BOOL, Shape::described), item(STRING, Shape::schema));
    private static final MessageCodec<Fault> FAULT = MessageCodec.of(
            Fault::new,
            item(INT32, Fault::reason),
            item(INT32, Fault::code),
            item(STRING, Fault::message),
            item(BOOL, Fault::mayHaveRun));

    private static final List<Kind<?>> KINDS = List.of(
            new Kind<>(
                    1,
                    Hello.class,
                    MessageCodec.of(
                            Hello::new,
                            item(TERMS, Hello::terms),
                            item(BYTE_OBJECT, Hello::token),
                            item(INT64, Hello::attempt),
                            item(BOOL, Hello::resuming))),
            new Kind<>(2, Welcome.class, MessageCodec.of(Welcome::new, item(TERMS, Welcome::terms))),
            new Kind<>(
                    3,
                    Goodbye.class,
                    MessageCodec.of(Goodbye::new, item(INT32, Goodbye::reason), item(STRING, Goodbye::message))),
            new Kind<>(
                    4,
                    Resume.class,
                    MessageCodec.of(Resume::new, item(INT32, Resume::stream), item(INT64, Resume::received))),
            new Kind<>(5, Resumed.class, MessageCodec.of(Resumed::new)),
            new Kind<>(
                    6,
                    Open.class,
                    MessageCodec.of(
                            Open::new,
                            item(INT32, Open::stream),
                            item(INT32, Open::tag),
                            item(SHAPE, Open::shape),
                            item(SHAPE.optional(), Open::reply),
                            item(INT64, Open::deadlineMillis))),
            new Kind<>(
                    7,
                    Credit.class,
                    MessageCodec.of(
                            Credit::new,
                            item(INT32, Credit::stream),
                            item(INT64, Credit::consumed),
                            item(INT32, Credit::window),
                            item(INT64, Credit::delivered),
                            item(INT64, Credit::confirmed),
                            item(BOOL, Credit::stopped))),
            new Kind<>(
                    8,
                    Status.class,
                    MessageCodec.of(
                            Status::new,
                            item(INT32, Status::stream),
                            item(INT64, Status::dropped),
                            item(BOOL, Status::blocked))),
            new Kind<>(
                    9,
                    End.class,
                    MessageCodec.of(
                            End::new,
                            item(INT32, End::stream),
                            item(INT64, End::length),
                            item(FAULT.optional(), End::fault),
                            item(INT64, End::taken))),
            new Kind<>(10, Close.class, MessageCodec.of(Close::new, item(INT32, Close::stream))),
            new Kind<>(11, Ping.class, MessageCodec.of(Ping::new, item(BOOL, Ping::wantsAnswer))),
            new Kind<>(12, Pong.class, MessageCodec.of(Pong::new)));

    private static final Map<Class<?>, Kind<?>> BY_TYPE =
            KINDS.stream().collect(Collectors.toUnmodifiableMap(Kind::type, kind -> kind));

    private Signals() {}

    static void write(DssWriter writer, Signal signal) {
        Objects.requireNonNull(BY_TYPE.get(signal.getClass())).write(writer, signal);
    }

    /** Returns null for a kind that this version does not know. */
    static @Nullable Signal read(byte[] payload) {
        DssReader reader = new DssReader(payload, Mode.PLAIN);
        int code = reader.read(UINT8);
        return code < 1 || code > KINDS.size()
                ? null
                : reader.read(KINDS.get(code - 1).codec());
    }

    /** Writes a signal of the handshake. */
    public static void send(Link link, Ends ends, Signal signal) {
        DssWriter writer = new DssWriter();
        write(writer, signal);
        link.send(
                new Frame(
                        ends.userHeader(Topic.RESERVED_TAG, 0, writer.size()),
                        writer.unload().bytes()),
                ends.nameOrder());
    }

    /** Emits the handshake's next signal, which must be of this type. A goodbye becomes its failure. */
    public static <S extends Signal> Mono<S> receive(Link link, Class<S> type) {
        return link.receive()
                .map(frame -> {
                    Signal signal = frame.tag() == Topic.RESERVED_TAG
                            ? read(frame.payload().toArray())
                            : null;
                    if (signal instanceof Goodbye goodbye) {
                        throw Faults.failureOf(goodbye);
                    }
                    if (!type.isInstance(signal)) {
                        throw Faults.violation("expected the signal " + type.getSimpleName() + ", found " + frame);
                    }
                    return type.cast(signal);
                })
                .onErrorMap(DssFormatException.class, Faults::violation);
    }
}
