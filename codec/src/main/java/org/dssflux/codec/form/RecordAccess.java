package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Executable;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;

/** Opens a record's accessors and its canonical constructor, private ones too. References are passed as {@code Object}. */
final class RecordAccess {
    private final Class<?> type;
    private final MethodHandles.Lookup lookup;

    /** Whether the lookup reaches everything in the record, so that reflection need not be asked. */
    private final boolean isInside;

    private RecordAccess(Class<?> type, MethodHandles.Lookup lookup, boolean isInside) {
        this.type = type;
        this.lookup = lookup;
        this.isInside = isInside;
    }

    static RecordAccess of(Class<?> type, MethodHandles.Lookup caller) {
        try {
            return new RecordAccess(type, MethodHandles.privateLookupIn(type, caller), true);
        } catch (IllegalAccessException inAnotherModule) {
            return new RecordAccess(type, caller, false);
        }
    }

    MethodHandle getter(RecordComponent component) {
        try {
            return erased(lookup.unreflect(opened(component.getAccessor())));
        } catch (IllegalAccessException e) {
            throw closed(e);
        }
    }

    MethodHandle constructor() {
        Class<?>[] parameters = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            return erased(lookup.unreflectConstructor(opened(type.getDeclaredConstructor(parameters))));
        } catch (ReflectiveOperationException e) {
            throw closed(e);
        }
    }

    /** Reflection reaches public records and open packages without this module having to read the record's. */
    private <E extends Executable> E opened(E member) {
        if (!isInside) {
            member.trySetAccessible();
        }
        return member;
    }

    private static MethodHandle erased(MethodHandle handle) {
        return handle.asFixedArity().asType(handle.type().erase());
    }

    private IllegalArgumentException closed(ReflectiveOperationException cause) {
        return new IllegalArgumentException(
                type.getName() + " is closed to dssflux; pass MethodHandles.lookup() from " + type.getModule()
                        + ", or add \"opens " + type.getPackageName() + " to org.dssflux.codec\" to its descriptor",
                cause);
    }
}
