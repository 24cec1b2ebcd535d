package org.dssflux.transport.session;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.Field.item;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.session.Signal.Agreed;
import org.dssflux.transport.session.Signal.Arrived;
import org.dssflux.transport.session.Signal.Close;
import org.dssflux.transport.session.Signal.Contents;
import org.dssflux.transport.session.Signal.Credit;
import org.dssflux.transport.session.Signal.End;
import org.dssflux.transport.session.Signal.Extras;
import org.dssflux.transport.session.Signal.Fault;
import org.dssflux.transport.session.Signal.Goodbye;
import org.dssflux.transport.session.Signal.Hello;
import org.dssflux.transport.session.Signal.Offer;
import org.dssflux.transport.session.Signal.Open;
import org.dssflux.transport.session.Signal.Ping;
import org.dssflux.transport.session.Signal.Pong;
import org.dssflux.transport.session.Signal.Recall;
import org.dssflux.transport.session.Signal.Replies;
import org.dssflux.transport.session.Signal.Resume;
import org.dssflux.transport.session.Signal.Resumed;
import org.dssflux.transport.session.Signal.Rewound;
import org.dssflux.transport.session.Signal.SchemaPiece;
import org.dssflux.transport.session.Signal.Shape;
import org.dssflux.transport.session.Signal.Status;
import org.dssflux.transport.session.Signal.Terms;
import org.dssflux.transport.session.Signal.Wanted;
import org.dssflux.transport.session.Signal.Welcome;
import org.jspecify.annotations.Nullable;

/** The bytes of each signal: its kind, then its fields. Unknown kinds and trailing fields are a later release's. */
final class Signals {
    /** The largest payload of a signal. */
    private static final int MAX_BYTES = 16 * 1024;

    /** The same between peers whose OPENs may have headers. */
    private static final int MAX_BYTES_WITH_HEADERS = 32 * 1024;

    // The bits by which an OPEN says which extras follow, in this order.
    private static final int IS_SHORT = 1;
    private static final int HAS_WHOLE = 2;
    private static final int HAS_CLOSES = 4;
    private static final int HAS_HEADERS = 8;
    private static final int ASKS_FIRST = 16;
    private static final int HAS_NAME = 32;
    private static final int HAS_SCHEMAS = 64;
    private static final int IS_COMPACT = 128;
    private static final int WANTS_COMPACT = 256;

    private static final int MAX_NAME_CHARS = 255;

    /** {@code reader} is also told the session's features. */
    private record Form<S extends Signal>(
            Class<S> type, BiConsumer<DssWriter, S> writer, BiFunction<DssReader, Set<Feature>, S> reader) {
        static <S extends Signal> Form<S> of(Class<S> type, MessageCodec<S> codec) {
            return new Form<>(type, (out, signal) -> out.write(codec, signal), (in, features) -> in.read(codec));
        }

        void write(DssWriter out, Signal signal) {
            writer.accept(out, type.cast(signal));
        }
    }

    private static final MessageCodec<Terms> TERMS = MessageCodec.of(
            (version, instance, streams, silence) -> new Terms(version, instance, streams, silence, Set.of()),
            item(INT32, Terms::version),
            item(INT64, Terms::instance),
            item(INT32, Terms::maxStreams),
            item(INT64, Terms::silenceMillis));
    private static final DssCodec<List<Integer>> CLOSES = INT32.list();
    private static final MessageCodec<Fault> FAULT = MessageCodec.of(
            Fault::new,
            item(INT32, Fault::reason),
            item(INT32, Fault::code),
            item(STRING, Fault::message),
            item(BOOL, Fault::mayHaveRun));

    /** A signal's kind is its place here, counted from 1, so this list only ever grows at the end. */
    private static final List<Form<?>> FORMS = List.of(
            new Form<>(Hello.class, Signals::writeHello, (in, features) -> readHello(in)),
            new Form<>(
                    Welcome.class,
                    (out, welcome) -> writeFeatures(out.write(TERMS, welcome.terms()), welcome.terms()),
                    (in, features) -> new Welcome(in.read(TERMS).with(readFeatures(in)))),
            new Form<>(Goodbye.class, Signals::writeGoodbye, Signals::readGoodbye),
            Form.of(
                    Resume.class,
                    MessageCodec.of(Resume::new, item(INT32, Resume::stream), item(INT64, Resume::received))),
            Form.of(Resumed.class, MessageCodec.of(Resumed::new)),
            new Form<>(Open.class, Signals::writeOpen, Signals::readOpen),
            new Form<>(Credit.class, Signals::writeCredit, Signals::readCredit),
            Form.of(
                    Status.class,
                    MessageCodec.of(
                            Status::new,
                            item(INT32, Status::stream),
                            item(INT64, Status::dropped),
                            item(BOOL, Status::blocked))),
            new Form<>(End.class, Signals::writeEnd, Signals::readEnd),
            Form.of(Close.class, MessageCodec.of(Close::new, item(INT32, Close::stream))),
            Form.of(Ping.class, MessageCodec.of(Ping::new, item(BOOL, Ping::wantsAnswer))),
            Form.of(Pong.class, MessageCodec.of(Pong::new)),
            Form.of(
                    Recall.class,
                    MessageCodec.of(Recall::new, item(INT32, Recall::stream), item(INT64, Recall::offset))),
            Form.of(Rewound.class, MessageCodec.of(Rewound::new, item(INT32, Rewound::stream))),
            Form.of(Arrived.class, MessageCodec.of(Arrived::new, item(INT64, Arrived::bytes))),
            Form.of(Offer.class, MessageCodec.of(Offer::new, item(INT32, Offer::stream))),
            Form.of(Wanted.class, MessageCodec.of(Wanted::new, item(INT32, Wanted::stream))),
            Form.of(
                    SchemaPiece.class,
                    MessageCodec.of(
                            SchemaPiece::new,
                            item(INT32, SchemaPiece::number),
                            item(BYTE_OBJECT, SchemaPiece::text),
                            item(BOOL, SchemaPiece::isLast))),
            Form.of(
                    Replies.class,
                    MessageCodec.of(
                            (stream, schema, compact, asks) -> new Replies(stream, schema, encoding(compact), asks),
                            item(INT32, Replies::stream),
                            item(INT32, Replies::schema),
                            item(BOOL, replies -> replies.encoding() == Encoding.COMPACT),
                            item(BOOL, Replies::asks))),
            Form.of(Agreed.class, MessageCodec.of(Agreed::new, item(INT32, Agreed::stream))));

    private static final Map<Class<?>, Integer> KINDS = IntStream.range(0, FORMS.size())
            .boxed()
            .collect(Collectors.toUnmodifiableMap(index -> FORMS.get(index).type(), index -> index + 1));

    private Signals() {}

    static int maxBytes(Set<Feature> features) {
        return features.contains(Feature.HEADERS) ? MAX_BYTES_WITH_HEADERS : MAX_BYTES;
    }

    /** Returns a signal's payload, made with an empty writer, which is left empty. */
    static Bytes write(DssWriter out, Signal signal) {
        int kind = Objects.requireNonNull(KINDS.get(signal.getClass()));
        FORMS.get(kind - 1).write(out.write(UINT8, kind), signal);
        return out.unload().bytes();
    }

    /** Returns null for a kind that this release does not know. */
    static @Nullable Signal read(byte[] payload, Set<Feature> features) {
        DssReader in = new DssReader(payload, Mode.PLAIN);
        int kind = in.read(UINT8);
        return kind < 1 || kind > FORMS.size()
                ? null
                : FORMS.get(kind - 1).reader().apply(in, features);
    }

    private static void writeHello(DssWriter out, Hello hello) {
        out.write(TERMS, hello.terms()).write(BYTE_OBJECT, hello.token());
        writeFeatures(out.write(INT64, hello.attempt()).write(BOOL, hello.resuming()), hello.terms());
    }

    private static Hello readHello(DssReader in) {
        Terms terms = in.read(TERMS);
        Bytes token = in.read(BYTE_OBJECT);
        long attempt = in.read(INT64);
        boolean resuming = in.read(BOOL);
        return new Hello(terms.with(readFeatures(in)), token, attempt, resuming);
    }

    private static void writeFeatures(DssWriter out, Terms terms) {
        out.write(INT64, Feature.toBits(terms.features()));
    }

    private static Set<Feature> readFeatures(DssReader in) {
        return Feature.ofBits(in.hasRemaining() ? in.read(INT64) : 0);
    }

    private static void writeGoodbye(DssWriter out, Goodbye goodbye) {
        out.write(INT32, goodbye.reason()).write(STRING, goodbye.message());
        if (goodbye.wasIdle()) {
            out.write(BOOL, true);
        }
    }

    private static Goodbye readGoodbye(DssReader in, Set<Feature> features) {
        return new Goodbye(in.read(INT32), in.read(STRING), goesOn(in, features, Feature.HANDOVER) && in.read(BOOL));
    }

    /** Tells whether items follow that mean something in this session. */
    private static boolean goesOn(DssReader in, Set<Feature> features, Feature needed) {
        return features.contains(needed) && in.hasRemaining();
    }

    private static void writeOpen(DssWriter out, Open open) {
        out.write(INT32, open.stream()).write(INT32, open.tag());
        writeShape(out, open.shape());
        out.write(INT32, open.reply().isPresent() ? 1 : 0);
        open.reply().ifPresent(reply -> writeShape(out, reply));
        out.write(INT64, open.deadlineMillis());
        Extras extras = open.extras();
        int bits = (extras.isShort() ? IS_SHORT : 0)
                | (extras.whole().isPresent() ? HAS_WHOLE : 0)
                | (extras.closes().isEmpty() ? 0 : HAS_CLOSES)
                | (extras.headers().isEmpty() ? 0 : HAS_HEADERS)
                | (extras.asksFirst() ? ASKS_FIRST : 0)
                | bitsOf(extras.contents());
        if (bits != 0) {
            out.write(INT32, bits);
        }
        extras.whole().ifPresent(whole -> out.write(BYTE_OBJECT, whole));
        if (!extras.closes().isEmpty()) {
            out.write(CLOSES, extras.closes());
        }
        if (!extras.headers().isEmpty()) {
            out.write(INT32, extras.headers().asMap().size());
            extras.headers()
                    .asMap()
                    .forEach((name, value) -> out.write(STRING, name).write(STRING, value));
        }
        if ((bits & HAS_NAME) != 0) {
            out.write(STRING, Objects.requireNonNull(extras.contents().name()));
        }
        if ((bits & HAS_SCHEMAS) != 0) {
            out.write(INT32, extras.contents().schema())
                    .write(INT32, extras.contents().replySchema());
        }
    }

    private static void writeShape(DssWriter out, Shape shape) {
        out.write(BOOL, shape.described()).write(STRING, shape.schema());
    }

    private static Shape readShape(DssReader in) {
        return new Shape(in.read(BOOL), in.read(STRING));
    }

    /** Reads the item that goes before an optional group. */
    private static boolean isPresent(DssReader in) {
        int count = in.read(INT32);
        if (count != 0 && count != 1) {
            throw Faults.violation("expected 0 or 1 before an optional group, found " + count);
        }
        return count == 1;
    }

    private static int bitsOf(Contents contents) {
        return (contents.name() != null ? HAS_NAME : 0)
                | (contents.schema() != 0 || contents.replySchema() != 0 ? HAS_SCHEMAS : 0)
                | (contents.encoding() == Encoding.COMPACT ? IS_COMPACT : 0)
                | (contents.replyEncoding() == Encoding.COMPACT ? WANTS_COMPACT : 0);
    }

    private static Open readOpen(DssReader in, Set<Feature> features) {
        return new Open(
                in.read(INT32),
                in.read(INT32),
                readShape(in),
                isPresent(in) ? Optional.of(readShape(in)) : Optional.empty(),
                in.read(INT64),
                goesOn(in, features, Feature.SHORT_CALLS) ? readExtras(in, features) : Extras.NONE);
    }

    private static Extras readExtras(DssReader in, Set<Feature> features) {
        int bits = in.read(INT32);
        return new Extras(
                (bits & IS_SHORT) != 0,
                (bits & HAS_WHOLE) != 0 ? Optional.of(in.read(BYTE_OBJECT)) : Optional.empty(),
                (bits & HAS_CLOSES) != 0 ? in.read(CLOSES) : List.of(),
                (bits & HAS_HEADERS) != 0 ? readHeaders(in) : CallHeaders.NONE,
                (bits & ASKS_FIRST) != 0,
                bits >= HAS_NAME && features.contains(Feature.RECORDS) ? readContents(in, bits) : Contents.NONE);
    }

    private static Contents readContents(DssReader in, int bits) {
        String name = (bits & HAS_NAME) != 0 ? in.read(STRING) : null;
        if (name != null && (name.isEmpty() || name.length() > MAX_NAME_CHARS || !name.equals(Text.printable(name)))) {
            throw Faults.violation("expected a topic's name of 1 to " + MAX_NAME_CHARS + " visible characters");
        }
        boolean hasSchemas = (bits & HAS_SCHEMAS) != 0;
        return new Contents(
                name,
                hasSchemas ? in.read(INT32) : 0,
                hasSchemas ? in.read(INT32) : 0,
                encoding((bits & IS_COMPACT) != 0),
                encoding((bits & WANTS_COMPACT) != 0));
    }

    private static Encoding encoding(boolean isCompact) {
        return isCompact ? Encoding.COMPACT : Encoding.DSS;
    }

    private static CallHeaders readHeaders(DssReader in) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (int left = in.read(INT32); left > 0; left--) {
            if (headers.put(in.read(STRING), in.read(STRING)) != null) {
                throw Faults.violation("found two headers of one name");
            }
        }
        try {
            return CallHeaders.of(headers);
        } catch (IllegalArgumentException notAllowed) {
            throw Faults.violation("found bad headers: " + Text.truncate(String.valueOf(notAllowed.getMessage()), 200));
        }
    }

    private static void writeCredit(DssWriter out, Credit credit) {
        out.write(INT32, credit.stream()).write(INT64, credit.consumed()).write(INT32, credit.window());
        out.write(INT64, credit.delivered()).write(INT64, credit.confirmed()).write(BOOL, credit.stopped());
        if (credit.dictionary() > 0) {
            out.write(INT32, credit.dictionary());
        }
    }

    private static Credit readCredit(DssReader in, Set<Feature> features) {
        return new Credit(
                in.read(INT32),
                in.read(INT64),
                in.read(INT32),
                in.read(INT64),
                in.read(INT64),
                in.read(BOOL),
                goesOn(in, features, Feature.RECORDS) ? in.read(INT32) : 0);
    }

    private static void writeEnd(DssWriter out, End end) {
        out.write(INT32, end.stream())
                .write(INT64, end.length())
                .write(INT32, end.fault().isPresent() ? 1 : 0);
        end.fault().ifPresent(fault -> out.write(FAULT, fault));
        out.write(INT64, end.taken());
        if (end.last().size() > 0) {
            out.write(BYTE_OBJECT, end.last());
        }
    }

    private static End readEnd(DssReader in, Set<Feature> features) {
        return new End(
                in.read(INT32),
                in.read(INT64),
                isPresent(in) ? Optional.of(in.read(FAULT)) : Optional.empty(),
                in.read(INT64),
                goesOn(in, features, Feature.SHORT_CALLS) ? in.read(BYTE_OBJECT) : Bytes.EMPTY);
    }
}
