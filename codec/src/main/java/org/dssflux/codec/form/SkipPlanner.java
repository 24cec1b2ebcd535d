package org.dssflux.codec.form;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.dssflux.codec.bridge.Overhead;

/**
 * Plans the way past a component that the reader lacks. No record or collection is made, but deltas and dictionaries move on. Each
 * counts as the least that it could take once decoded, which bounds the work for parts without bytes.
 */
final class SkipPlanner {
    private final boolean compact;
    private final ToIntFunction<Form> slots;
    private final IdentityHashMap<Definition, List<Consumer<ValueSource>>> definitions = new IdentityHashMap<>();

    SkipPlanner(boolean compact, ToIntFunction<Form> slots) {
        this.compact = compact;
        this.slots = slots;
    }

    Consumer<ValueSource> plan(Form any, String path) {
        Form form = any.onWire();
        if (form instanceof Form.Leaf leaf) {
            return leaf(leaf);
        } else if (form instanceof Form.Numbers numbers) {
            return source -> source.numbers(numbers.element());
        } else if (form instanceof Form.Maybe maybe) {
            return ifPresent(plan(maybe.present(), path));
        } else if (form instanceof Form.Many many) {
            Consumer<ValueSource> element = plan(many.element(), path);
            return many.holder() == Optional.class ? ifPresent(element) : counted(element);
        } else if (form instanceof Form.Pairs pairs) {
            return counted(plan(pairs.key(), path).andThen(plan(pairs.value(), path)));
        } else if (form instanceof Form.Converted known) {
            return known.wire() instanceof Product parts ? inTurn(partsOf(parts, path)) : plan(known.wire(), path);
        } else if (form instanceof Form.Opaque opaque) {
            return opaque(opaque, path);
        } else if (form instanceof Constants constants) {
            return source -> source.constant(constants);
        }
        return form instanceof Product product ? record(product, path) : sealed((Cases) form, path);
    }

    private Consumer<ValueSource> leaf(Form.Leaf leaf) {
        int slot = slots.applyAsInt(leaf);
        return switch (leaf.scalar()) {
            case BOOL -> ValueSource::bool;
            case FLOAT -> ValueSource::real32;
            case DOUBLE -> ValueSource::real64;
            case STRING -> source -> source.string(slot);
            default -> source -> source.integer(leaf.scalar().id, slot);
        };
    }

    private Consumer<ValueSource> opaque(Form.Opaque opaque, String path) {
        if (compact && opaque.compact() != null) {
            return plan(opaque.compact(), path);
        } else if (!compact && opaque.codec() == null) {
            throw ReadPlanner.needsItsCodec(opaque, path);
        }
        return source -> source.opaque(opaque);
    }

    private Consumer<ValueSource> record(Product product, String path) {
        Consumer<ValueSource> members = inTurn(partsOf(product, path));
        return source -> {
            source.enter(Overhead.OBJECT);
            if (product.wrapped) {
                source.startWrapped();
                members.accept(source);
                source.endWrapped();
            } else {
                members.accept(source);
            }
            source.leave();
        };
    }

    private Consumer<ValueSource> sealed(Cases cases, String path) {
        List<Consumer<ValueSource>> each = partsOf(cases, path);
        return source -> {
            int index = Readers.caseIndex(source, each.size());
            if (index >= 0 && cases.isRecordAt(index)) {
                each.get(index).accept(source);
            } else if (index >= 0) {
                source.enter(Overhead.OBJECT);
                each.get(index).accept(source);
                source.leave();
            }
        };
    }

    /** The list is known before it is filled, since a definition may contain itself. */
    private List<Consumer<ValueSource>> partsOf(Definition definition, String path) {
        if (!definitions.containsKey(definition)) {
            List<Consumer<ValueSource>> parts = new ArrayList<>();
            definitions.put(definition, parts);
            for (int i = 0; i < definition.size(); i++) {
                Form part = definition instanceof Product product
                        ? product.members().get(i).form()
                        : ((Cases) definition).formAt(i);
                parts.add(plan(part, path));
            }
        }
        return Objects.requireNonNull(definitions.get(definition));
    }

    private static Consumer<ValueSource> inTurn(List<Consumer<ValueSource>> parts) {
        return source -> parts.forEach(part -> part.accept(source));
    }

    private static Consumer<ValueSource> ifPresent(Consumer<ValueSource> value) {
        return source -> {
            if (Readers.present(source)) {
                value.accept(source);
            }
        };
    }

    private static Consumer<ValueSource> counted(Consumer<ValueSource> element) {
        return source -> {
            int count = source.count();
            source.admit(count, Overhead.SLOT);
            for (int i = 0; i < count; i++) {
                element.accept(source);
            }
        };
    }
}
