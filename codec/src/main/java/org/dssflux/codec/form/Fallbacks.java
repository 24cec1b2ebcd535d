package org.dssflux.codec.form;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.function.Function;
import org.dssflux.codec.Default;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** What a component gets from a writer that lacks it. */
final class Fallbacks {
    private Fallbacks() {}

    /** Returns null if it gets nothing, so that such a writer is refused. */
    static @Nullable Function<ValueSource, @Nullable Object> of(Class<?> type, @Nullable Default declared) {
        if (declared != null) {
            Object value = declared.value().length == 0
                    ? Array.get(Array.newInstance(type, 1), 0)
                    : parse(type, declared.value());
            return source -> value;
        } else if (type == Optional.class) {
            return source -> Optional.empty();
        } else if (Deriver.isList(type)) {
            return source -> new ArrayList<>();
        } else if (Deriver.isSet(type)) {
            return source -> new LinkedHashSet<>();
        } else if (Deriver.isMap(type)) {
            return source -> new LinkedHashMap<>();
        }
        return type.isArray() ? source -> Array.newInstance(type.componentType(), 0) : null;
    }

    private static Object parse(Class<?> type, String[] texts) {
        Optional<Function<String, ?>> parser = type.isEnum()
                ? Optional.of(name -> constant(type, name))
                : Primitives.parserOf(type)
                        .or(() -> KnownForms.of(Primitives.boxOf(type)).map(KnownForms.Known::parser));
        if (parser.isEmpty() || texts.length > 1) {
            throw new IllegalArgumentException(
                    "@Default takes one text, and only for a type that has one; without a text it gives null, "
                            + "which the record's constructor can replace");
        }
        try {
            return parser.get().apply(texts[0]);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "its default \"" + Text.printable(texts[0]) + "\" is no " + type.getSimpleName(), e);
        }
    }

    private static Object constant(Class<?> type, String name) {
        Constants constants = Constants.of(type);
        return constants.valueAt(constants.indexOf(name));
    }
}
