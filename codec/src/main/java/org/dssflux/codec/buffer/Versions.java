package org.dssflux.codec.buffer;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.bridge.Once;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.ReadPlan;
import org.dssflux.codec.form.SchemaText;
import org.dssflux.codec.form.Shapes;
import org.dssflux.codec.form.WritePlan;
import org.jspecify.annotations.Nullable;

/** One codec's schema, and how it reads what other schemas describe. What it has worked out is kept, up to a bound. */
final class Versions {
    private static final int MAX_KEPT = 64;

    /** The schemas are peers', and what is kept for one grows with its text. */
    private static final int MAX_KEPT_CHARS = Schema.MAX_CHARS;

    private static final int SHOWN_CHARS = 180;

    /**
     * How to read one writer's bytes.
     *
     * @param codec reads DSS, or gives the values that {@code compact} is packed for
     * @param classless if the compact values must be packed as DSS first: the codec that does so
     */
    record Reading(
            DssCodec<?> codec,
            @Nullable CompactPlan<ReadPlan> compact,
            @Nullable DssCodec<Object> classless) {
        Cursor<?> cursor(Mode mode) {
            if (compact == null) {
                return codec.cursor();
            }
            CompactCursor blocks = new CompactCursor(compact);
            return classless == null ? blocks : new TranscodingCursor(blocks, classless, codec, mode);
        }
    }

    private record Key(Schema writer, Encoding encoding) {}

    private final DssCodec<?> codec;
    private final Form form;
    private final Reading asItIs;
    private final Once<CompactPlan<WritePlan>> compactWriter;
    private final Once<Reading> compactReader;
    private final Map<Key, Supplier<Reading>> others = new ConcurrentHashMap<>();
    final Schema schema;

    Versions(DssCodec<?> codec) {
        Form own = codec.form();
        this.codec = codec;
        this.form = own;
        this.schema = Schema.hasNames(own) ? Schema.parse(SchemaText.of(own)) : Schema.ofShape(codec.schema());
        this.asItIs = new Reading(codec, null, null);
        this.compactWriter = new Once<>(() -> CompactPlan.writing(own));
        this.compactReader = new Once<>(() -> new Reading(codec, CompactPlan.reading(own, own), null));
    }

    void prepareCompact() {
        compactWriter.get();
        compactReader.get();
    }

    CompactPlan<WritePlan> compactWriter() {
        if (!Schema.hasCompactForm(form)) {
            throw new IllegalArgumentException(
                    "only records with named components and the built-in statistics have a compact form, not "
                            + codec.schema());
        }
        return compactWriter.get();
    }

    /**
     * Returns how to read a writer's bytes. {@code own} is this codec's schema as its topic tells it.
     *
     * @throws SchemaMismatchException if they cannot be read
     */
    Reading reading(Schema own, Schema writer, Encoding encoding) {
        boolean byName = own.hasNames() && writer.hasNames();
        if (!byName && !own.isAnything() && !writer.isAnything() && !Shapes.agree(own.shape(), writer.shape())) {
            throw new SchemaMismatchException(
                    "the reader expects " + shown(own) + ", but the writer has " + shown(writer));
        } else if (encoding == Encoding.DSS && (!byName || own.writesAs(writer))) {
            return asItIs;
        } else if (own.writesAs(writer) && Schema.hasCompactForm(form)) {
            return compactReader.get();
        }
        Key key = new Key(writer, encoding);
        Supplier<Reading> known = others.get(key);
        if (known == null) {
            known = outcome(writer, encoding, byName);
            if (others.size() >= MAX_KEPT || keptChars() + writer.toString().length() > MAX_KEPT_CHARS) {
                others.clear();
            }
            others.put(key, known);
        }
        return known.get();
    }

    /** A refusal is kept too, since finding it is as much work, and a peer may ask again and again. */
    private Supplier<Reading> outcome(Schema writer, Encoding encoding, boolean byName) {
        try {
            Reading reading = resolve(writer, encoding, byName);
            return () -> reading;
        } catch (SchemaMismatchException refusal) {
            String why = String.valueOf(refusal.getMessage());
            return () -> {
                throw new SchemaMismatchException(why);
            };
        }
    }

    private int keptChars() {
        return others.keySet().stream()
                .mapToInt(key -> key.writer.toString().length())
                .sum();
    }

    @SuppressWarnings("unchecked") // A schema's own codec writes what it reads.
    private Reading resolve(Schema writer, Encoding encoding, boolean byName) {
        if (encoding == Encoding.DSS) {
            FormCodec<?> adapted = new FormCodec<>(form, writer.root, false);
            adapted.prepare();
            return new Reading(adapted, null, null);
        } else if (!Schema.hasCompactForm(writer.root)) {
            throw new SchemaMismatchException(shown(writer) + " has no compact form");
        }
        return byName
                ? new Reading(codec, CompactPlan.reading(writer.root, form), null)
                : new Reading(codec, CompactPlan.reading(writer.root, writer.root), (DssCodec<Object>) writer.codec());
    }

    private static String shown(Schema schema) {
        String shape = schema.shape();
        return shape.length() <= SHOWN_CHARS ? shape : shape.substring(0, SHOWN_CHARS) + "...";
    }
}
