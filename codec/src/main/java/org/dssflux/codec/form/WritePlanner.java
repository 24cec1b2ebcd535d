package org.dssflux.codec.form;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.IdentityHashMap;
import java.util.Objects;

/** Turns a form into handles that take a sink and a value. Primitives are never boxed. */
final class WritePlanner {
    private static final MethodType BOXED = MethodType.methodType(void.class, ValueSink.class, Object.class);

    private final Class<? extends ValueSink> sink;
    private final boolean compact;
    private final IdentityHashMap<Form, Integer> slots = new IdentityHashMap<>();
    private final IdentityHashMap<Definition, Recursion> definitions = new IdentityHashMap<>();

    WritePlanner(Class<? extends ValueSink> sink, boolean compact) {
        this.sink = sink;
        this.compact = compact;
    }

    int slots() {
        return slots.size();
    }

    MethodHandle boxed(Form form) {
        return plan(form).asType(BOXED);
    }

    private MethodHandle plan(Form form) {
        if (form instanceof Form.Leaf leaf) {
            return leaf(leaf);
        } else if (form instanceof Form.Numbers numbers) {
            return insertArguments(sink("numbers"), 2, numbers.element());
        } else if (form instanceof Form.Maybe maybe) {
            MethodHandle present =
                    Handles.method(Writers.class, "present").asType(BOXED.changeReturnType(boolean.class));
            return MethodHandles.guardWithTest(present, boxed(maybe.present()), MethodHandles.empty(BOXED));
        } else if (form instanceof Form.Many many) {
            return node(new Writers.Elements(boxed(many.element())));
        } else if (form instanceof Form.Pairs pairs) {
            return node(new Writers.Entries(boxed(pairs.key()), boxed(pairs.value())));
        } else if (form instanceof Form.Converted converted) {
            Form wire = converted.wire();
            MethodHandle parts = converted.word().isEmpty() || !(wire instanceof Product product)
                    ? boxed(wire)
                    : members(product, 0, product.size(), false);
            return filterArguments(parts, 1, Handles.of(converted.beforeWrite()));
        } else if (form instanceof Form.Opaque opaque) {
            return compact && opaque.compact() != null
                    ? plan(opaque.compact())
                    : insertArguments(sink("opaque"), 2, opaque);
        } else if (form instanceof Constants constants) {
            return filterArguments(
                    insertArguments(sink("constant"), 2, constants),
                    1,
                    Handles.method(Constants.class, "placeOf").bindTo(constants));
        }
        return definition((Definition) form);
    }

    private MethodHandle leaf(Form.Leaf leaf) {
        Scalar scalar = leaf.scalar();
        MethodHandle write = switch (scalar) {
            case BOOL -> sink("bool");
            case FLOAT -> sink("real32");
            case DOUBLE -> sink("real64");
            case STRING -> insertArguments(sink("string"), 2, slot(leaf));
            default -> insertArguments(sink("integer"), 2, scalar.id, slot(leaf));
        };
        return write.asType(BOXED.changeParameterType(1, scalar.carrier));
    }

    private int slot(Form leaf) {
        slots.putIfAbsent(leaf, slots.size());
        return Objects.requireNonNull(slots.get(leaf));
    }

    private MethodHandle definition(Definition definition) {
        Recursion known = definitions.get(definition);
        if (known != null) {
            return known.handle();
        }
        Recursion recursion = new Recursion(BOXED);
        definitions.put(definition, recursion);
        return recursion.resolve(
                definition instanceof Product product
                        ? node(new Writers.Members(members(product, 0, product.size(), true), product, product.wrapped))
                        : cases((Cases) definition));
    }

    private MethodHandle cases(Cases cases) {
        return node(new Writers.Choice(
                cases, cases.cases().stream().map(one -> boxed(one.form())).toList()));
    }

    /** Joins by halves, so that the stack stays shallow however many members there are. */
    private MethodHandle members(Product product, int from, int to, boolean marked) {
        if (to - from != 1) {
            int middle = (from + to) / 2;
            if (to == from) {
                return MethodHandles.empty(BOXED);
            }
            MethodHandle first = members(product, from, middle, marked);
            return foldArguments(members(product, middle, to, marked), first);
        }
        Product.Member member = product.members().get(from);
        MethodHandle write = plan(member.form());
        write = filterArguments(write, 1, Handles.returning(write.type().parameterType(1), member.getter()));
        return marked ? foldArguments(write, insertArguments(Handles.method(Writers.class, "mark"), 1, from)) : write;
    }

    private MethodHandle sink(String leaf) {
        return Handles.direct(Handles.method(ValueSink.class, leaf), sink);
    }

    private static MethodHandle node(Record writer) {
        return Handles.method(writer.getClass(), "write").bindTo(writer);
    }
}
