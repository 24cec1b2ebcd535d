package org.dssflux.codec.form;

import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.dssflux.codec.SchemaMismatchException;
import org.jspecify.annotations.Nullable;

/** Reads a record's members in the writer's order, and hands them to the reader's constructor in its own. */
final class RecordAssembly {
    /** Above this, values go through an array: a chain of handles would be too deep for the JIT, and for the stack. */
    private static final int MAX_DIRECT_STEPS = 32;

    private static final int DROPPED = -1;

    /** Gives the value of the reader's member {@code target}, or one that is dropped. */
    record Step(String name, MethodHandle value, int target) {}

    private final Product reader;
    private final List<Step> steps = new ArrayList<>();

    RecordAssembly(ReadPlanner planner, Product writer, Product reader, String path) {
        this.reader = reader;
        boolean[] given = new boolean[reader.size()];
        for (Product.Member written : writer.members()) {
            int target = reader.indexOf(written.label());
            if (target == DROPPED) {
                String name = written.label().name();
                steps.add(new Step(name, planner.skip(written.form(), path + "." + name), DROPPED));
                continue;
            }
            String name = reader.nameAt(target);
            if (given[target]) {
                throw new SchemaMismatchException(
                        path + "." + name + " has the names of two of the writer's components");
            }
            given[target] = true;
            Form wanted = reader.members().get(target).form();
            steps.add(new Step(name, planner.plan(written.form(), wanted, path + "." + name), target));
        }
        boolean sharesNone = steps.stream().allMatch(step -> step.target() == DROPPED);
        if (sharesNone && (writer.unwrapped() != writer || reader.unwrapped() != reader) && reader.size() > 0) {
            throw ReadPlanner.mismatch(writer.unwrapped(), reader.unwrapped(), "a value");
        }
        for (int i = 0; i < given.length; i++) {
            if (!given[i]) {
                steps.add(missing(i, path));
            }
        }
        if (sharesNone && writer.size() > 0 && reader.size() > 0) {
            throw new SchemaMismatchException(path + " has none of the components of the writer's " + writer.name
                    + ", so it is no version of that");
        }
    }

    private Step missing(int target, String path) {
        String name = reader.nameAt(target);
        Function<ValueSource, @Nullable Object> fallback =
                reader.members().get(target).ifMissing();
        if (fallback == null) {
            throw new SchemaMismatchException(
                    path + "." + name
                            + " is not in the writer's version, and has no default; give it a @Default, or its former name with @Formerly");
        }
        MethodHandle value = Handles.of(source -> fallback.apply((ValueSource) Objects.requireNonNull(source)));
        return new Step(name, value.asType(ReadPlanner.BOXED), target);
    }

    /** Returns the name of each step, by the index with which {@link #marked} announces it. */
    List<String> names() {
        return steps.stream().map(Step::name).toList();
    }

    MethodHandle marked() {
        return reader.takesArray() || steps.size() > MAX_DIRECT_STEPS ? throughArray() : direct(true);
    }

    /** For the parts of a value such as an {@code Instant}, which a path does not name. */
    MethodHandle unmarked() {
        return direct(false);
    }

    private MethodHandle direct(boolean marks) {
        MethodHandle constructor = reader.constructor();
        List<Class<?>> kept = new ArrayList<>();
        int[] order = new int[reader.size()];
        for (Step step : steps) {
            if (step.target() != DROPPED) {
                order[step.target()] = kept.size();
                kept.add(constructor.type().parameterType(step.target()));
            }
        }
        int sourceAt = kept.size();
        MethodType inWritersOrder = MethodType.methodType(Object.class, kept).appendParameterTypes(ValueSource.class);
        MethodHandle rest = MethodHandles.permuteArguments(constructor, inWritersOrder, order);
        rest = marks ? foldArguments(rest, sourceAt, mark(-1)) : rest;
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            Class<?> type = step.target() == DROPPED ? void.class : kept.get(--sourceAt);
            MethodHandle value = Handles.returning(type, step.value());
            rest = foldArguments(rest, sourceAt, marks ? foldArguments(value, mark(i)) : value);
        }
        return rest;
    }

    private static MethodHandle mark(int step) {
        return insertArguments(Handles.method(Readers.class, "mark"), 1, step);
    }

    private MethodHandle throughArray() {
        MethodHandle constructor = reader.takesArray()
                ? reader.constructor()
                : reader.constructor().asSpreader(Object[].class, reader.size());
        return ReadPlanner.node(new Readers.Gathered(
                steps.stream()
                        .map(step -> new Step(step.name(), step.value().asType(ReadPlanner.BOXED), step.target()))
                        .toList(),
                reader.size(),
                constructor.asType(MethodType.genericMethodType(1))));
    }
}
