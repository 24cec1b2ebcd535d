package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import org.dssflux.codec.SchemaMismatchException;
import org.jspecify.annotations.Nullable;

/**
 * Reads what one form has written as values of another, matching their parts by name. Immutable.
 *
 * @param slots the number of slots that it hands to its source
 * @param isBounded whether the heap that a value takes beyond its bytes is small, whatever the bytes say
 */
public record ReadPlan(MethodHandle handle, int slots, boolean isBounded) {
    /**
     * Compiles two forms for one class of source.
     *
     * @throws SchemaMismatchException if {@code reader} cannot hold what {@code writer} describes
     */
    public static ReadPlan of(
            Form writer, Form reader, String root, Class<? extends ValueSource> source, boolean compact) {
        ReadPlanner planner = new ReadPlanner(source, compact);
        MethodHandle handle = planner.boxed(writer, reader, root);
        return new ReadPlan(handle, planner.slots(), planner.isBounded());
    }

    /**
     * Reads a value.
     *
     * @throws PathFailure around whatever the source, a check or a user's function has thrown
     */
    public @Nullable Object read(ValueSource source) {
        try {
            return (Object) handle.invokeExact(source);
        } catch (Throwable failure) {
            throw PathFailure.of(failure);
        }
    }
}
