package org.dssflux.codec.form;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An enum, or null. */
public final class Constants extends Definition {
    private final List<?> values;

    /** The values are an enum's constants, or their names. */
    Constants(String name, List<Label> labels, List<?> values) {
        super(name);
        this.values = values;
        label(labels);
    }

    /** Describes an enum class. */
    public static Constants of(Class<?> type) {
        List<?> values = List.of(type.getEnumConstants());
        return new Constants(
                type.getSimpleName(),
                values.stream().map(value -> labelOf((Enum<?>) value)).toList(),
                values);
    }

    private static Label labelOf(Enum<?> constant) {
        try {
            return Label.of(constant.name(), constant.getDeclaringClass().getDeclaredField(constant.name()));
        } catch (NoSuchFieldException renamedByAnObfuscator) {
            return new Label(constant.name(), List.of());
        }
    }

    Object valueAt(int index) {
        return values.get(index);
    }

    /** Returns a value's place, or -1 for null. */
    @SuppressWarnings("EnumOrdinal") // The schema gives the reader the name at each place.
    int placeOf(@Nullable Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.ordinal();
        }
        int index = value == null ? -1 : indexOf((String) value);
        if (index < 0 && value != null) {
            throw BadValue.invalid("a constant of " + name, "another name");
        }
        return index;
    }
}
