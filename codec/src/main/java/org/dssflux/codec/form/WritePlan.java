package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/**
 * Writes values of one form, as a tree of method handles that the JIT compiles as a whole. Immutable.
 *
 * @param slots the number of slots that it hands to its sink
 */
public record WritePlan(MethodHandle handle, int slots) {
    /** Compiles a form for one class of sink. */
    public static WritePlan of(Form form, Class<? extends ValueSink> sink, boolean compact) {
        WritePlanner planner = new WritePlanner(sink, compact);
        MethodHandle handle = planner.boxed(form);
        return new WritePlan(handle, planner.slots());
    }

    /**
     * Writes a value. If that fails, a part of it may be left behind.
     *
     * @throws IllegalArgumentException with the path from {@code root}, if a part of the value cannot be written
     */
    public void write(ValueSink sink, @Nullable Object value, String root) {
        try {
            sink.depth = 0;
            handle.invokeExact(sink, value);
        } catch (Throwable failure) {
            throw explained(PathFailure.of(failure), root);
        }
    }

    private static RuntimeException explained(PathFailure failure, String root) {
        Throwable origin = failure.origin();
        String where = ", in " + failure.path(root);
        if (origin instanceof BadValue bad) {
            return new IllegalArgumentException(
                    (failure.isCycle() ? "a value that contains itself cannot be written" : bad.getMessage()) + where);
        } else if (origin instanceof DssException) {
            return new DssException(origin.getMessage() + where, origin);
        }
        return new IllegalArgumentException(
                (origin instanceof IllegalArgumentException ? origin.getMessage() : origin.toString()) + where, origin);
    }
}
