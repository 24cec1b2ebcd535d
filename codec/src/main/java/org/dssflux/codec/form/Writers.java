package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of a {@link WritePlan} that loop or catch. They are records because the JIT takes a record's fields for constants. */
@SuppressWarnings("unused") // The planner finds the methods by name.
final class Writers {
    private Writers() {}

    static void mark(ValueSink sink, int member) {
        sink.member = member;
    }

    static boolean present(ValueSink sink, @Nullable Object value) {
        sink.count(value == null ? 0 : 1);
        return value != null;
    }

    private static BadValue tooDeep(ValueSink sink) {
        return BadValue.limit(
                "records nested at most " + sink.maxDepth + " deep", "deeper ones; withMaxDepth raises the limit");
    }

    private static void checkCount(int announced, int written) {
        if (announced != written) {
            throw BadValue.invalid(announced + " elements", written + "; the collection changed while it was written");
        }
    }

    record Members(MethodHandle members, Product product, boolean wrapped) {
        void write(ValueSink sink, @Nullable Object record) {
            if (record == null || ++sink.depth > sink.maxDepth) {
                throw refusal(sink, record);
            }
            int outer = sink.member;
            int start = wrapped ? sink.startWrapped() : 0;
            try {
                members.invokeExact(sink, record);
            } catch (Throwable failure) {
                throw PathFailure.at(failure, "." + product.nameAt(sink.member), record);
            } finally {
                sink.member = outer;
            }
            if (wrapped) {
                sink.endWrapped(start);
            }
            sink.depth--;
        }

        private BadValue refusal(ValueSink sink, @Nullable Object record) {
            return record == null ? BadValue.invalid("a " + product.name, "null") : tooDeep(sink);
        }
    }

    record Choice(Cases cases, List<MethodHandle> handles) {
        void write(ValueSink sink, @Nullable Object value) throws Throwable {
            if (value == null) {
                sink.count(0);
                return;
            }
            for (int i = 0; i < handles.size(); i++) {
                if (cases.cases().get(i).test().test(value)) {
                    sink.count(i + 1);
                    int levels = cases.isRecordAt(i) ? 0 : 1;
                    sink.depth += levels;
                    if (sink.depth > sink.maxDepth) {
                        throw tooDeep(sink);
                    }
                    handles.get(i).invokeExact(sink, value);
                    sink.depth -= levels;
                    return;
                }
            }
            throw BadValue.invalid(
                    "a case of " + cases.name, "a " + value.getClass().getName());
        }
    }

    record Elements(MethodHandle element) {
        void write(ValueSink sink, Object holder) {
            Collection<?> elements = holder instanceof Collection<?> collection ? collection : asCollection(holder);
            int count = elements.size();
            sink.count(count);
            int index = 0;
            try {
                for (Object next : elements) {
                    element.invokeExact(sink, next);
                    index++;
                }
            } catch (Throwable failure) {
                throw PathFailure.at(failure, holder instanceof Optional ? "" : "[" + index + "]", null);
            }
            checkCount(count, index);
        }

        private static Collection<?> asCollection(Object holder) {
            if (holder instanceof Optional<?> optional) {
                return optional.isPresent() ? List.of(optional.get()) : List.of();
            }
            return Arrays.asList((Object[]) holder);
        }
    }

    record Entries(MethodHandle key, MethodHandle value) {
        void write(ValueSink sink, Object holder) {
            Map<?, ?> map = (Map<?, ?>) holder;
            int count = map.size();
            sink.count(count);
            int halves = 0;
            try {
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    key.invokeExact(sink, (Object) entry.getKey());
                    halves++;
                    value.invokeExact(sink, (Object) entry.getValue());
                    halves++;
                }
            } catch (Throwable failure) {
                throw PathFailure.at(failure, Readers.placeInMap(halves), null);
            }
            checkCount(count, halves / 2);
        }
    }
}
