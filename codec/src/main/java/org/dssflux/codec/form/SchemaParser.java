package org.dssflux.codec.form;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * Reads a schema's text, which may be a peer's, into a form that needs no classes: a record is a map from its components'
 * names, a constant is its name, and a sealed case is a map of one entry.
 */
public final class SchemaParser {
    /** The longest text. */
    public static final int MAX_CHARS = 256 * 1024;

    /** How deep definitions and collections may stand inside each other. */
    static final int MAX_DEPTH = 256;

    /** How deep collections may nest within one component. Only records count towards the depth of a value. */
    private static final int MAX_COLLECTIONS = 8;

    private static final int MAX_TYPES = 20_000;

    private final String text;
    private final Function<String, Form> opaque;
    private final List<Definition> definitions = new ArrayList<>();
    private int at;
    private int depth;
    private int types;

    private SchemaParser(String text, Function<String, Form> opaque) {
        this.text = text;
        this.opaque = opaque;
    }

    /**
     * Parses a text. {@code opaque} gives the form for the shape of a hand-written codec.
     *
     * @throws IllegalArgumentException if it is no schema, or beyond the limits of one
     */
    public static Form parse(String text, Function<String, Form> opaque) {
        if (text.length() > MAX_CHARS) {
            throw new IllegalArgumentException(
                    "a schema has at most " + MAX_CHARS + " characters, but this one has " + text.length());
        }
        SchemaParser parser = new SchemaParser(text, opaque);
        Form root = parser.type(0);
        if (parser.at < text.length()) {
            throw parser.expected("the end");
        }
        return root;
    }

    private Form type(int collections) {
        if (++depth > MAX_DEPTH || ++types > MAX_TYPES) {
            throw expected("at most " + MAX_TYPES + " types, nested at most " + MAX_DEPTH + " deep");
        }
        Form form = presentType(collections);
        depth--;
        return take('?') ? new Form.Maybe(form) : form;
    }

    private Form presentType(int collections) {
        if (take('@')) {
            return reference();
        } else if (take('\'')) {
            return opaque.apply(shape());
        }
        String word = word();
        if (take('<')) {
            Form collection = collection(word, collections + 1);
            require('>');
            return collection;
        } else if (take('!')) {
            require('(');
            return record(new Product(word, true));
        } else if (take('(')) {
            return record(new Product(word, false));
        } else if (take('{')) {
            return sealed(new Cases(word));
        } else if (take('[')) {
            List<Label> labels = parts(']', this::label);
            return defined(
                    new Constants(word, labels, labels.stream().map(Label::name).toList()));
        }
        return Scalar.called(word)
                .map(SchemaParser::leaf)
                .or(() -> KnownForms.called(word).map(known -> known.form().get()))
                .orElseThrow(() -> expected("a type that this release knows"));
    }

    /** Without the schema at hand, the bits of a large uint64 would pass for a negative number. */
    private static Form leaf(Scalar scalar) {
        Form leaf = new Form.Leaf(scalar);
        return scalar == Scalar.UINT64
                ? Form.Converted.<Long, BigInteger>of(
                        leaf, bits -> new BigInteger(Long.toUnsignedString(bits)), BigInteger::longValue)
                : leaf;
    }

    private Form collection(String word, int collections) {
        if (collections > MAX_COLLECTIONS) {
            throw expected("at most " + MAX_COLLECTIONS + " collections inside each other");
        }
        return switch (word) {
            case "list" -> new Form.Many(List.class, element(collections));
            case "set" -> new Form.Many(Collection.class, element(collections));
            case "optional" -> new Form.Many(Optional.class, type(collections));
            case "array" ->
                new Form.Numbers(Scalar.called(word())
                        .filter(element -> element.isReal() || (element.isInteger() && !element.isUnsigned()))
                        .orElseThrow(() -> expected("a signed integer or a real")));
            case "map" -> {
                Form key = element(collections);
                require(',');
                yield new Form.Pairs(key, type(collections), key instanceof Form.Leaf || key instanceof Constants);
            }
            default -> throw expected("list, set, optional, array or map");
        };
    }

    private Form element(int collections) {
        Form form = type(collections);
        if (form instanceof Product inner
                ? inner.isDefined() && inner.size() == 0
                : form instanceof Form.Opaque items && items.shape().matches("[{},]*+")) {
            throw expected("? after a record without components");
        }
        return form;
    }

    private Product record(Product product) {
        defined(product);
        List<Product.Member> members = parts(')', this::member);
        product.define(members, values -> {
            Map<String, @Nullable Object> byName = new LinkedHashMap<>();
            for (int i = 0; i < values.length; i++) {
                byName.put(product.nameAt(i), values[i]);
            }
            return byName;
        });
        return product;
    }

    private Product.Member member() {
        Label label = label();
        require(':');
        Form form = type(0);
        // The first would never end. The second takes no bytes, so that a few could stand for any number of objects.
        if (form instanceof Product inner && (!inner.isDefined() || inner.size() == 0)) {
            throw expected("? after a record that contains itself, or nothing");
        }
        return Product.Member.of(label, form, record -> asMap(record).get(label.name()), null);
    }

    private Cases sealed(Cases cases) {
        defined(cases);
        cases.define(parts('}', () -> {
            Label label = label();
            require(':');
            String name = label.name();
            Form form = Form.Converted.<@Nullable Object, Object>of(
                    type(0),
                    value -> Collections.singletonMap(name, value),
                    one -> asMap(one).get(name));
            return new Cases.Case(label, form, one -> asMap(one).containsKey(name));
        }));
        return cases;
    }

    private static Map<?, ?> asMap(@Nullable Object value) {
        return (Map<?, ?>) Objects.requireNonNull(value);
    }

    private Definition defined(Definition definition) {
        definitions.add(definition);
        return definition;
    }

    private Definition reference() {
        String digits = word();
        if (!digits.matches("[0-9]{1,6}") || Integer.parseInt(digits) >= definitions.size()) {
            throw expected("the number of an earlier definition");
        }
        return definitions.get(Integer.parseInt(digits));
    }

    private <T> List<T> parts(char closing, Supplier<T> part) {
        List<T> parts = new ArrayList<>();
        while (!take(closing)) {
            if (!parts.isEmpty()) {
                require(',');
            }
            parts.add(part.get());
        }
        return parts;
    }

    private Label label() {
        String name = word();
        List<String> former = new ArrayList<>();
        while (take('|')) {
            former.add(word());
        }
        return new Label(name, former);
    }

    private String word() {
        int start = at;
        while (at < text.length() && Label.isNamePart(text.codePointAt(at))) {
            at = text.offsetByCodePoints(at, 1);
        }
        if (at - start > Label.MAX_CHARS) {
            throw expected("a name of at most " + Label.MAX_CHARS + " characters");
        }
        return text.substring(start, at);
    }

    private String shape() {
        int end = text.indexOf('\'', at);
        if (end <= at || !Shapes.isText(text.substring(at, end))) {
            throw expected("a codec's schema in quotes");
        }
        String shape = text.substring(at, end);
        at = end + 1;
        return shape;
    }

    private boolean take(char mark) {
        boolean isNext = at < text.length() && text.charAt(at) == mark;
        at += isNext ? 1 : 0;
        return isNext;
    }

    private void require(char mark) {
        if (!take(mark)) {
            throw expected(String.valueOf(mark));
        }
    }

    private IllegalArgumentException expected(String what) {
        String before = text.substring(Math.max(0, at - 40), at);
        return new IllegalArgumentException(
                "expected " + what + " at character " + at + " of a schema, after \"" + Text.printable(before) + '"');
    }
}
