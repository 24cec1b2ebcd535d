package org.dssflux.codec.form;

import java.util.IdentityHashMap;
import java.util.List;

/** The text that says which DSS items a value is, without names: what {@code DssCodec.schema} gives. */
public final class Shapes {
    /** The shape of undecoded frames. */
    public static final String ANYTHING = "*";

    private final IdentityHashMap<Definition, Integer> numbers = new IdentityHashMap<>();
    private final StringBuilder text = new StringBuilder();

    private Shapes() {}

    /** Returns a form's shape. Where a hand-written codec writes the same items, it is that codec's. */
    public static String of(Form form) {
        Shapes shapes = new Shapes();
        shapes.write(form);
        return shapes.text.toString();
    }

    /** Tells whether a text has only characters that a shape may have. */
    public static boolean isText(String shape) {
        return shape.codePoints().allMatch(point -> Label.isNamePart(point) || "{}<>()[],*@:|#".indexOf(point) >= 0);
    }

    private void write(Form form) {
        if (form instanceof Form.Leaf leaf) {
            text.append(leaf.scalar().word());
        } else if (form instanceof Form.Numbers array) {
            text.append(array.element().word()).append("[]");
        } else if (form instanceof Form.Maybe maybe) {
            join("(", List.of(maybe.present()), ")[]");
        } else if (form instanceof Form.Many many) {
            join("(", List.of(many.element()), ")[]");
        } else if (form instanceof Form.Pairs pairs) {
            join("({", List.of(pairs.key(), pairs.value()), "})[]");
        } else if (form instanceof Form.Converted converted) {
            write(converted.wire());
        } else if (form instanceof Form.Opaque opaque) {
            text.append(opaque.shape());
        } else if (form instanceof Constants) {
            text.append(Scalar.STRING.word());
        } else {
            definition((Definition) form);
        }
    }

    private void definition(Definition definition) {
        Integer number = numbers.putIfAbsent(definition, numbers.size());
        if (number != null) {
            text.append('@').append(number);
        } else if (definition instanceof Product product) {
            List<Form> members =
                    product.members().stream().map(Product.Member::form).toList();
            join(product.wrapped ? "<" : "{", members, product.wrapped ? ">" : "}");
        } else {
            for (int i = 0; i < definition.size(); i++) {
                join((i == 0 ? "[" : "|") + definition.nameAt(i) + ":", List.of(((Cases) definition).formAt(i)), "");
            }
            text.append(']');
        }
    }

    private void join(String opening, List<Form> forms, String closing) {
        text.append(opening);
        for (int i = 0; i < forms.size(); i++) {
            text.append(i == 0 ? "" : ",");
            write(forms.get(i));
        }
        text.append(closing);
    }

    /** Tells whether two shapes are equal, except that an extensible message, in angle brackets, may have further fields on one side. */
    public static boolean agree(String first, String second) {
        int i = 0;
        int j = 0;
        while (i < first.length() && j < second.length()) {
            if (first.charAt(i) == second.charAt(j)) {
                i++;
                j++;
            } else if (first.charAt(i) == '>' && startsField(second, j)) {
                j = closingBracket(second, j);
            } else if (second.charAt(j) == '>' && startsField(first, i)) {
                i = closingBracket(first, i);
            } else {
                return false;
            }
        }
        return i == first.length() && j == second.length();
    }

    private static boolean startsField(String shape, int at) {
        return shape.charAt(at) == ',' || (at > 0 && shape.charAt(at - 1) == '<');
    }

    private static int closingBracket(String shape, int from) {
        int depth = 0;
        int at = from;
        for (; at < shape.length(); at++) {
            if (shape.charAt(at) == '<') {
                depth++;
            } else if (shape.charAt(at) == '>' && depth-- == 0) {
                break;
            }
        }
        return at;
    }
}
