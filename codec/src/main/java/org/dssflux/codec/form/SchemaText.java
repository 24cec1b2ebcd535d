package org.dssflux.codec.form;

import java.util.IdentityHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a form as a schema's text. A definition stands where it is first needed, and later as {@code @} and its number. */
public final class SchemaText {
    private static final int SUMMARY_CHARS = 120;

    private final StringBuilder text = new StringBuilder();
    private final IdentityHashMap<Definition, Integer> numbers = new IdentityHashMap<>();
    private final Detail detail;

    private enum Detail {
        ALL,
        /** Only what decides how bytes are read: no names of classes, and no former names. */
        ESSENCE,
        /** Definitions by their names alone. */
        SUMMARY
    }

    private SchemaText(Form form, Detail detail) {
        this.detail = detail;
        write(form);
    }

    /** Returns the whole text. */
    public static String of(Form form) {
        return new SchemaText(form, Detail.ALL).text.toString();
    }

    /** Returns a text that is the same for forms which write the same bytes under the same names. */
    public static String essence(Form form) {
        return new SchemaText(form, Detail.ESSENCE).text.toString();
    }

    /** Returns a few words for a message. */
    public static String summary(Form form) {
        String all = new SchemaText(form, Detail.SUMMARY).text.toString();
        return all.length() <= SUMMARY_CHARS ? all : all.substring(0, SUMMARY_CHARS) + "...";
    }

    /** Returns the name with which the paths in a form's values start. */
    public static String rootName(Form any) {
        Form form = any.onWire();
        if (form instanceof Form.Opaque opaque && opaque.compact() != null) {
            return rootName(opaque.compact());
        }
        return form instanceof Definition definition ? definition.name : "value";
    }

    private void write(Form any) {
        Form form = any.onWire();
        if (form instanceof Form.Leaf leaf) {
            text.append(leaf.scalar().word());
        } else if (form instanceof Form.Numbers array) {
            text.append("array<").append(array.element().word()).append('>');
        } else if (form instanceof Form.Maybe maybe) {
            write(maybe.present());
            text.append('?');
        } else if (form instanceof Form.Many many) {
            text.append(many.word()).append('<');
            write(many.element());
            text.append('>');
        } else if (form instanceof Form.Pairs pairs) {
            text.append("map<");
            write(pairs.key());
            text.append(',');
            write(pairs.value());
            text.append('>');
        } else if (form instanceof Form.Converted known) {
            text.append(known.word());
        } else if (form instanceof Form.Opaque opaque) {
            text.append('\'').append(opaque.shape()).append('\'');
        } else {
            definition((Definition) form);
        }
    }

    private void definition(Definition definition) {
        Integer number = numbers.putIfAbsent(definition, numbers.size());
        if (detail == Detail.SUMMARY) {
            text.append(definition instanceof Product ? "record " : definition instanceof Cases ? "sealed " : "enum ")
                    .append(definition.name);
            return;
        } else if (number != null) {
            text.append('@').append(number);
            return;
        }
        text.append(detail == Detail.ALL ? definition.name : "");
        if (definition instanceof Product product) {
            parts(
                    product,
                    product.wrapped ? "!(" : "(",
                    i -> product.members().get(i).form(),
                    ')');
        } else if (definition instanceof Cases cases) {
            parts(cases, "{", cases::formAt, '}');
        } else {
            parts(definition, "[", null, ']');
        }
    }

    private void parts(Definition definition, String opening, @Nullable IntFunction<Form> forms, char closing) {
        text.append(opening);
        for (int i = 0; i < definition.size(); i++) {
            Label label = definition.labels().get(i);
            text.append(i == 0 ? "" : ",")
                    .append(detail == Detail.ALL ? label.names().collect(Collectors.joining("|")) : label.name());
            if (forms != null) {
                text.append(':');
                write(forms.apply(i));
            }
        }
        text.append(closing);
    }
}
