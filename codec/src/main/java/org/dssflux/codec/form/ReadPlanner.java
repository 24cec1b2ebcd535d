package org.dssflux.codec.form;

import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.insertArguments;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.bridge.Overhead;
import org.jspecify.annotations.Nullable;

/** Turns a writer's form and a reader's into handles that take a source and give a value. These are the rules for versions. */
final class ReadPlanner {
    static final MethodType BOXED = MethodType.methodType(Object.class, ValueSource.class);

    /** The writer's form may be a peer's, so the work and the stack that it can ask for are bounded. */
    private static final int MAX_STEPS = 100_000;

    private static final int MAX_DEPTH = 2 * SchemaParser.MAX_DEPTH;
    private static final long SMALL_FOOTPRINT = 64 * 1024;

    private record Pair(Definition writer, Definition reader) {}

    private final Class<? extends ValueSource> source;
    private final boolean compact;
    private final IdentityHashMap<Form, Integer> slots = new IdentityHashMap<>();
    private final Map<Pair, Recursion> definitions = new HashMap<>();
    private final SkipPlanner skips;
    private int steps;
    private int depth;
    private boolean repeats;
    private long footprint;

    ReadPlanner(Class<? extends ValueSource> source, boolean compact) {
        this.source = source;
        this.compact = compact;
        this.skips = new SkipPlanner(compact, this::slot);
    }

    int slots() {
        return slots.size();
    }

    boolean isBounded() {
        return !repeats && footprint <= SMALL_FOOTPRINT;
    }

    MethodHandle boxed(Form writer, Form reader, String path) {
        return plan(writer, reader, path).asType(BOXED);
    }

    MethodHandle plan(Form writer, Form reader, String path) {
        if (++steps > MAX_STEPS || ++depth > MAX_DEPTH) {
            throw new SchemaMismatchException("the writer's schema is too large or too deep to compare");
        }
        MethodHandle handle = adapt(writer.onWire(), reader, path);
        depth--;
        return handle;
    }

    /** Returns a handle that passes over a value, and gives null. */
    MethodHandle skip(Form writer, String path) {
        repeats |= !(writer instanceof Form.Leaf);
        return Handles.method(Consumer.class, "accept")
                .bindTo(skips.plan(writer, path))
                .asType(BOXED);
    }

    /** Takes off what only one side needs to have: the reader's conversions, and a place for null. */
    private MethodHandle adapt(Form writer, Form reader, String path) {
        if (reader instanceof Form.Converted converted && converted.word().isEmpty()) {
            return filterReturnValue(boxed(writer, converted.wire(), path), Handles.of(converted.afterRead()));
        }
        Form present = reader instanceof Form.Maybe maybe ? maybe.present() : reader;
        if (writer instanceof Form.Maybe maybe) {
            if (!reader.admitsNull()) {
                throw mismatch(writer, reader, path);
            }
            return MethodHandles.guardWithTest(
                    Handles.method(Readers.class, "present"),
                    boxed(maybe.present(), present, path),
                    MethodHandles.empty(BOXED));
        }
        MethodHandle handle = reader instanceof Form.Maybe ? boxed(writer, present, path) : match(writer, reader, path);
        if (handle == null) {
            throw mismatch(writer, reader, path);
        }
        return handle;
    }

    private @Nullable MethodHandle match(Form writer, Form reader, String path) {
        if (writer instanceof Form.Leaf from && reader instanceof Form.Leaf to) {
            return to.scalar().holds(from.scalar()) ? leaf(from, to.scalar()) : null;
        } else if (writer instanceof Form.Numbers from && reader instanceof Form.Numbers to) {
            return to.element().holds(from.element()) ? numbers(from.element(), to.element()) : null;
        } else if (writer instanceof Form.Many from && reader instanceof Form.Many to) {
            return many(from, to, path);
        } else if (writer instanceof Form.Pairs from && reader instanceof Form.Pairs to) {
            repeats = true;
            return node(new Readers.Entries(
                    boxed(from.key(), to.key(), path + "[].key"),
                    boxed(from.value(), to.value(), path + "[].value"),
                    to.hashed(),
                    Footprint.ENTRY + Footprint.of(to.key()) + Footprint.of(to.value())));
        } else if (reader instanceof Form.Converted to) {
            return known(writer, to, path);
        } else if (writer instanceof Form.Opaque from && reader instanceof Form.Opaque to) {
            return Shapes.agree(from.shape(), to.shape()) ? opaque(from, to, path) : null;
        } else if (writer instanceof Definition from && reader.getClass() == from.getClass()) {
            return definition(from, (Definition) reader, path);
        }
        return null;
    }

    private MethodHandle leaf(Form.Leaf leaf, Scalar wanted) {
        MethodHandle read = switch (leaf.scalar()) {
            case BOOL -> source("bool");
            case FLOAT -> source("real32");
            case DOUBLE -> source("real64");
            case STRING -> insertArguments(source("string"), 1, slot(leaf));
            default -> insertArguments(source("integer"), 1, leaf.scalar().id, slot(leaf));
        };
        return MethodHandles.explicitCastArguments(read, BOXED.changeReturnType(wanted.carrier));
    }

    private int slot(Form leaf) {
        slots.putIfAbsent(leaf, slots.size());
        return Objects.requireNonNull(slots.get(leaf));
    }

    private MethodHandle numbers(Scalar written, Scalar wanted) {
        repeats = true;
        MethodHandle read = insertArguments(source("numbers"), 1, written);
        return written == wanted ? read : node(new Readers.Widened(read, wanted.carrier));
    }

    private @Nullable MethodHandle many(Form.Many writer, Form.Many reader, String path) {
        if (!writer.word().equals(reader.word())
                && !(writer.word().equals("set") && reader.word().equals("list"))) {
            return null;
        }
        repeats = true;
        MethodHandle element =
                boxed(writer.element(), reader.element(), reader.holder() == Optional.class ? path : path + "[]");
        long each = Footprint.of(reader.element());
        return reader.holder() == Set.class
                ? node(new Readers.Distinct(element, Footprint.ENTRY + each))
                : node(new Readers.Elements(element, reader.holder(), Overhead.SLOT + each));
    }

    private @Nullable MethodHandle known(Form writer, Form.Converted reader, String path) {
        if (writer instanceof Form.Converted same && same.word().equals(reader.word())) {
            MethodHandle parts = same.wire() instanceof Product from
                    ? new RecordAssembly(this, from, (Product) reader.wire(), path).unmarked()
                    : boxed(same.wire(), reader.wire(), path);
            return filterReturnValue(parts, Handles.of(reader.afterRead()));
        }
        UnaryOperator<@Nullable Object> widening = KnownForms.widening(writer, reader.word());
        return widening == null ? null : filterReturnValue(boxed(writer, writer, path), Handles.of(widening));
    }

    private MethodHandle opaque(Form.Opaque writer, Form.Opaque reader, String path) {
        if (compact && writer.compact() != null && reader.compact() != null) {
            return plan(writer.compact(), reader.compact(), path);
        } else if (!compact && reader.codec() == null) {
            throw needsItsCodec(writer, path);
        }
        repeats = true;
        return insertArguments(source("opaque"), 1, reader);
    }

    private MethodHandle definition(Definition writer, Definition reader, String path) {
        Recursion known = definitions.get(new Pair(writer, reader));
        if (known != null) {
            repeats |= !(writer instanceof Constants);
            return known.handle();
        }
        Recursion recursion = new Recursion(BOXED);
        definitions.put(new Pair(writer, reader), recursion);
        if (writer instanceof Product from) {
            long own = Footprint.ofRecord((Product) reader);
            footprint += own;
            RecordAssembly assembly = new RecordAssembly(this, from, (Product) reader, path);
            return recursion.resolve(node(new Readers.Members(assembly.marked(), assembly.names(), from.wrapped, own)));
        }
        return recursion.resolve(
                writer instanceof Cases from
                        ? cases(from, (Cases) reader, path)
                        : constants((Constants) writer, (Constants) reader));
    }

    private MethodHandle constants(Constants writer, Constants reader) {
        @Nullable Object[] values = new Object[writer.size()];
        for (int i = 0; i < values.length; i++) {
            int index = reader.indexOf(writer.labels().get(i));
            values[i] = index < 0 ? null : reader.valueAt(index);
        }
        steps += values.length / 16;
        return filterReturnValue(
                insertArguments(source("constant"), 1, writer), node(new Readers.Constant(values, writer, reader)));
    }

    private MethodHandle cases(Cases writer, Cases reader, String path) {
        @Nullable MethodHandle[] handles = new MethodHandle[writer.size()];
        for (int i = 0; i < handles.length; i++) {
            int index = reader.indexOf(writer.labels().get(i));
            if (index >= 0) {
                handles[i] = boxed(writer.formAt(i), reader.formAt(index), path + "(" + reader.nameAt(index) + ")");
            }
        }
        return node(new Readers.Choice(handles, writer, reader));
    }

    private MethodHandle source(String leaf) {
        return Handles.direct(Handles.method(ValueSource.class, leaf), source);
    }

    static MethodHandle node(Object reader) {
        return Handles.method(reader.getClass(), "read").bindTo(reader);
    }

    static SchemaMismatchException needsItsCodec(Form.Opaque writer, String path) {
        return new SchemaMismatchException(
                path + " is " + SchemaText.summary(writer) + ", which only its own codec can read or pass over");
    }

    static SchemaMismatchException mismatch(Form writer, Form reader, String path) {
        return new SchemaMismatchException(path + " is " + SchemaText.summary(reader) + " for the reader, but "
                + SchemaText.summary(writer) + " for the writer");
    }
}
