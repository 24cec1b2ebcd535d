package org.dssflux.transport.orte;

import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.value.EnvVar;
import org.jspecify.annotations.Nullable;

/**
 * A numbered setting of a job, program, node or process (ATTR).
 *
 * @param key what it sets, such as 15 for the install prefix
 * @param typeId the DSS id of the value's type: one that a VALUE can hold, JOBID or VPID
 * @param value a value of that type; null only for a null string
 */
public record Attribute(int key, int typeId, @Nullable Object value) {
    /** Refuses a type that an attribute cannot hold, and a value of another type. */
    public Attribute {
        AttributeFormat.check(typeId, value);
    }

    /** Returns the type that the value is written as. */
    public DssType<?> type() {
        return AttributeFormat.typeOf(typeId);
    }

    /** Leaves out an environment setting, which may hold a secret. */
    @Override
    public String toString() {
        return "Attribute[" + key + "=" + (value instanceof EnvVar ? "(environment)" : value) + "]";
    }
}
