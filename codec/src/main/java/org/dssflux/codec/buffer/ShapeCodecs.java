package org.dssflux.codec.buffer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.codec.form.Form;
import org.jspecify.annotations.Nullable;

/** Rebuilds a hand-written codec from its shape, as far as that names only built-in types. A message becomes a list of its fields. */
final class ShapeCodecs {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_CHARS = 4096;
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]*+");

    private final String shape;
    private int at;

    private ShapeCodecs(String shape) {
        this.shape = shape;
    }

    static Form formOf(String shape) {
        DssCodec<?> codec = codecOf(shape);
        if (codec == null && shape.startsWith("<") && shape.endsWith(">")) {
            codec = DssTypes.BUFFER;
        }
        return new Form.Opaque(
                shape, codec, codec != null && codec.form() instanceof Form.Opaque own ? own.compact() : null);
    }

    private static @Nullable DssCodec<?> codecOf(String shape) {
        try {
            ShapeCodecs parser = new ShapeCodecs(shape);
            DssCodec<?> codec = shape.length() <= MAX_CHARS ? parser.codec(0) : null;
            return parser.at == shape.length() ? codec : null;
        } catch (IllegalArgumentException notBuiltIn) {
            return null;
        }
    }

    private DssCodec<?> codec(int depth) {
        require(depth <= MAX_DEPTH);
        if (take("*")) {
            return DssTypes.REST;
        } else if (take("{")) {
            return message("}", depth);
        } else if (take("<")) {
            return message(">", depth).extensible();
        } else if (take("(")) {
            DssCodec<?> element = codec(depth + 1);
            if (take(")...")) {
                return element.repeated();
            }
            require(take(")[]"));
            return Groups.counted(element);
        }
        Matcher name = NAME.matcher(shape).region(at, shape.length());
        require(name.lookingAt());
        at = name.end();
        DssType<?> type = TypeRegistry.builtIn().byName(name.group()).orElseThrow(IllegalArgumentException::new);
        return take("[]") ? type.list() : type;
    }

    private MessageCodec<List<?>> message(String closing, int depth) {
        List<Field<List<?>, ?>> fields = new ArrayList<>();
        while (!take(closing)) {
            require(fields.isEmpty() || take(","));
            fields.add(field(codec(depth + 1), fields.size()));
        }
        return new RecordCodec<>(fields, Arrays::asList, false, Reals.EXACT);
    }

    @SuppressWarnings("unchecked") // The element at that index was read by this codec.
    private static <F extends @Nullable Object> Field<List<?>, F> field(DssCodec<F> codec, int index) {
        return Field.item(codec, values -> (F) values.get(index));
    }

    private boolean take(String mark) {
        boolean isNext = shape.startsWith(mark, at);
        at += isNext ? mark.length() : 0;
        return isNext;
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("not a shape of built-in types");
        }
    }
}
