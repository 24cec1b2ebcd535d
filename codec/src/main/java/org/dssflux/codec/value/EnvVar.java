package org.dssflux.codec.value;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * An environment setting (ENVAR), known to Open MPI from 4.0 on. Ordered by name, value and
 * separator, with null first.
 *
 * @param name the variable
 * @param value what it is set to
 * @param separator the byte, 0 to 255, that joins this value to an existing one
 */
public record EnvVar(@Nullable String name, @Nullable String value, char separator) implements Comparable<EnvVar> {
    private static final Comparator<String> NULL_FIRST = Comparator.nullsFirst(Comparator.naturalOrder());

    /** Refuses a separator that is not one byte. */
    public EnvVar {
        RangeChecks.unsigned("separator", separator, 8);
    }

    @Override
    public int compareTo(EnvVar other) {
        int order = NULL_FIRST.compare(name, other.name);
        if (order == 0) {
            order = NULL_FIRST.compare(value, other.value);
        }
        return order != 0 ? order : Character.compare(separator, other.separator);
    }
}
