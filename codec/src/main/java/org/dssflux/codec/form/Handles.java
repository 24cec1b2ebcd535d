package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and adapts the method handles that plans are made of. */
final class Handles {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    /** Reflection is slow, and a peer's schema asks for the same few methods thousands of times. */
    private static final Map<List<?>, MethodHandle> FOUND = new ConcurrentHashMap<>();

    private static final MethodHandle APPLY = method(Function.class, "apply");

    private Handles() {}

    /** Returns the one method of that name in a class of this package, or a public one. */
    static MethodHandle method(Class<?> owner, String name) {
        return FOUND.computeIfAbsent(List.of(owner, name), key -> find(owner, name));
    }

    private static MethodHandle find(Class<?> owner, String name) {
        try {
            return LOOKUP.unreflect(Stream.of(owner.getDeclaredMethods())
                    .filter(method -> method.getName().equals(name))
                    .findFirst()
                    .orElseThrow());
        } catch (IllegalAccessException e) {
            throw new LinkageError(owner + " hides " + name, e);
        }
    }

    static MethodHandle of(UnaryOperator<@Nullable Object> function) {
        return APPLY.bindTo(function);
    }

    /** Casts the receiver to its final class first, so that the JIT can inline the call. */
    static MethodHandle direct(MethodHandle virtual, Class<?> receiver) {
        return virtual.asType(virtual.type().changeParameterType(0, receiver)).asType(virtual.type());
    }

    static MethodHandle returning(Class<?> type, MethodHandle handle) {
        return handle.asType(handle.type().changeReturnType(type));
    }
}
