package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a {@link ReadPlan} that loop or catch. They are records because the JIT takes a record's fields for constants. */
@SuppressWarnings({"unused", "ArrayRecordComponent"
}) // The planner finds the methods by name, and nothing compares these.
final class Readers {
    /** A collection grows from here as its elements come, so that lists inside lists cannot each claim the same bytes. */
    private static final int MAX_PRESIZE = 4096;

    private Readers() {}

    static void mark(ValueSource source, int member) {
        source.member = member;
    }

    static boolean present(ValueSource source) {
        int count = source.count();
        if (count > 1) {
            throw noneOrOne(count);
        }
        return count == 1;
    }

    /** Reads the index of one of so many cases, or -1 for null. */
    static int caseIndex(ValueSource source, int cases) {
        int number = source.count();
        if (number > cases) {
            throw BadValue.invalid("one of " + cases + " cases", "number " + number);
        }
        return number - 1;
    }

    private static BadValue noneOrOne(int count) {
        return BadValue.invalid("no value or one", Integer.toString(count));
    }

    /** Names an entry by its place, since a key may be a secret. */
    static String placeInMap(int halves) {
        return "[" + halves / 2 + "]." + (halves % 2 == 0 ? "key" : "value");
    }

    private static int tableSize(int count) {
        return Math.min(count, MAX_PRESIZE) * 4 / 3 + 1;
    }

    record Members(MethodHandle members, List<String> names, boolean wrapped, long overhead) {
        Object read(ValueSource source) {
            source.enter(overhead);
            int outer = source.member;
            if (wrapped) {
                source.startWrapped();
            }
            Object record;
            try {
                record = (Object) members.invokeExact(source);
            } catch (Throwable failure) {
                throw PathFailure.at(failure, source.member < 0 ? "" : "." + names.get(source.member), null);
            } finally {
                source.member = outer;
            }
            if (wrapped) {
                source.endWrapped();
            }
            source.leave();
            return record;
        }
    }

    record Gathered(List<RecordAssembly.Step> steps, int size, MethodHandle constructor) {
        Object read(ValueSource source) throws Throwable {
            Object[] values = new Object[size];
            for (int i = 0; i < steps.size(); i++) {
                RecordAssembly.Step step = steps.get(i);
                source.member = i;
                Object value = (Object) step.value().invokeExact(source);
                if (step.target() >= 0) {
                    values[step.target()] = value;
                }
            }
            source.member = -1;
            return (Object) constructor.invokeExact((Object) values);
        }
    }

    record Constant(@Nullable Object[] values, Constants writer, Constants reader) {
        @Nullable
        Object read(int index) {
            Object value = index < 0 ? null : values[index];
            if (value == null && index >= 0) {
                throw BadValue.unknown("a constant of " + reader.name, writer.nameAt(index));
            }
            return value;
        }
    }

    record Choice(@Nullable MethodHandle[] handles, Cases writer, Cases reader) {
        @Nullable
        Object read(ValueSource source) throws Throwable {
            int index = caseIndex(source, handles.length);
            if (index < 0) {
                return null;
            }
            MethodHandle handle = handles[index];
            if (handle == null) {
                throw BadValue.unknown("a case of " + reader.name, writer.nameAt(index));
            } else if (writer.isRecordAt(index)) {
                return (Object) handle.invokeExact(source);
            }
            source.enter(Footprint.ENTRY);
            Object value = (Object) handle.invokeExact(source);
            source.leave();
            return value;
        }
    }

    record Elements(MethodHandle element, Class<?> holder, long overheadEach) {
        Object read(ValueSource source) throws Throwable {
            if (holder == Optional.class) {
                return present(source) ? Optional.ofNullable((Object) element.invokeExact(source)) : Optional.empty();
            }
            int count = source.count();
            source.admit(count, overheadEach);
            List<Object> elements = new ArrayList<>(Math.min(count, MAX_PRESIZE));
            try {
                for (int i = 0; i < count; i++) {
                    elements.add((Object) element.invokeExact(source));
                }
            } catch (Throwable failure) {
                throw PathFailure.at(failure, "[" + elements.size() + "]", null);
            }
            return holder.isArray()
                    ? elements.toArray((Object[]) Array.newInstance(holder.componentType(), count))
                    : elements;
        }
    }

    record Distinct(MethodHandle element, long overheadEach) {
        Object read(ValueSource source) {
            int count = source.count();
            source.admit(count, overheadEach);
            Set<Object> elements = new LinkedHashSet<>(tableSize(count));
            Collisions collisions = new Collisions(source);
            try {
                for (int i = 0; i < count; i++) {
                    collisions.startKey();
                    Object next = (Object) element.invokeExact(source);
                    collisions.endKey(next);
                    if (!elements.add(next)) {
                        throw BadValue.invalid("each element of a set once", "one that equals an earlier one");
                    }
                }
            } catch (Throwable failure) {
                throw PathFailure.at(failure, "[" + elements.size() + "]", null);
            }
            return elements;
        }
    }

    record Entries(MethodHandle key, MethodHandle value, boolean hashed, long overheadEach) {
        Object read(ValueSource source) {
            int count = source.count();
            source.admit(count, overheadEach);
            Map<Object, Object> map = hashed ? new LinkedHashMap<>(tableSize(count)) : new EntryList();
            Collisions collisions = new Collisions(source);
            int halves = 0;
            try {
                for (int i = 0; i < count; i++) {
                    collisions.startKey();
                    Object next = (Object) key.invokeExact(source);
                    collisions.endKey(hashed ? next : null);
                    halves++;
                    map.put(next, (Object) value.invokeExact(source));
                    if (map.size() == i) {
                        halves--;
                        throw BadValue.invalid("each key of a map once", "one that equals an earlier one");
                    }
                    halves++;
                }
            } catch (Throwable failure) {
                throw PathFailure.at(failure, placeInMap(halves), null);
            }
            return map;
        }
    }

    record Widened(MethodHandle narrow, Class<?> element) {
        Object read(ValueSource source) throws Throwable {
            Object numbers = (Object) narrow.invokeExact(source);
            int length = Array.getLength(numbers);
            source.enter((long) Long.BYTES * length);
            source.leave();
            Object wide = Array.newInstance(element, length);
            for (int i = 0; i < length; i++) {
                Array.set(wide, i, Array.get(numbers, i));
            }
            return wide;
        }
    }
}
