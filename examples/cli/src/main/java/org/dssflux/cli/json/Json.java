package org.dssflux.cli.json;

import com.fasterxml.jackson.core.JsonToken;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** A JSON value that remembers where it stood, so that a mistake can name its line and field. */
public final class Json {
    private static final int QUOTED_BYTES = 40;
    private static final int ALWAYS_FITS_A_LONG = 18;

    private final @Nullable Json parent;
    private final String name;
    private final int line;
    private final JsonToken token;
    private final String text;
    final List<Json> children;

    /** The name is the source's for a whole document, a field's inside an object, and empty inside an array. */
    Json(@Nullable Json parent, String name, int line, JsonToken token, String text) {
        this.parent = parent;
        this.name = name;
        this.line = line;
        this.token = token;
        this.text = text;
        this.children = token.isStructStart() ? new ArrayList<>(4) : List.of();
    }

    /** Returns the name of the field that holds this value. */
    public String name() {
        return name;
    }

    /** Tells whether this is {@code null}. */
    public boolean isNull() {
        return token == JsonToken.VALUE_NULL;
    }

    /** Tells whether this is an object. */
    public boolean isObject() {
        return token == JsonToken.START_OBJECT;
    }

    /** Tells whether this is a string. */
    public boolean isString() {
        return token == JsonToken.VALUE_STRING;
    }

    /** Returns a string's contents, or fails with what was {@code expected}. */
    public String string(String expected) {
        require(isString(), expected);
        return text;
    }

    /** Returns a number as it was written, or fails with what was {@code expected}. */
    public String number(String expected) {
        require(token.isNumeric(), expected);
        return text;
    }

    /** Returns a boolean. */
    public boolean bool() {
        require(token.isBoolean(), "true or false");
        return token == JsonToken.VALUE_TRUE;
    }

    /** Returns a whole number within these bounds. */
    public long integer(long min, long max) {
        if (token == JsonToken.VALUE_NUMBER_INT
                && (text.length() <= ALWAYS_FITS_A_LONG || new BigInteger(text).bitLength() < Long.SIZE)) {
            long value = Long.parseLong(text);
            if (value >= min && value <= max) {
                return value;
            }
        }
        throw unexpected("a whole number from " + min + " to " + max);
    }

    /** Returns the bits of a whole number from 0 to 2^64-1. */
    public long unsigned64() {
        try {
            return Long.parseUnsignedLong(token == JsonToken.VALUE_NUMBER_INT ? text : "");
        } catch (NumberFormatException e) {
            throw unexpected("a whole number from 0 to " + Long.toUnsignedString(-1));
        }
    }

    /** Returns the constant that a string names, in any letter case. */
    public <E extends Enum<E>> E word(E[] constants) {
        for (E constant : constants) {
            if (isString() && constant.name().equalsIgnoreCase(text.strip())) {
                return constant;
            }
        }
        List<String> words = Arrays.stream(constants).map(Json::wordOf).toList();
        throw unexpected("one of " + String.join(", ", words));
    }

    /** Returns the word that stands for a constant. */
    public static String wordOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Returns an array's elements. */
    public List<Json> elements() {
        require(token == JsonToken.START_ARRAY, "a list in [ ]");
        return children;
    }

    /** Returns an object's fields, whatever their names, or fails with what was {@code expected}. */
    public List<Json> fields(String expected) {
        require(isObject(), expected);
        return children;
    }

    /** Checks that this is an object with no fields but these, and returns it. */
    public Json object(List<String> known) {
        if (!isObject()) {
            throw unexpected("an object with the fields " + String.join(", ", known));
        }
        for (Json field : children) {
            if (!known.contains(field.name)) {
                throw field.mistake("unknown field; use only " + String.join(", ", known));
            }
            if (find(field.name) != field) {
                throw field.mistake("this field is given twice; remove one");
            }
        }
        return this;
    }

    /** Returns a field of this object, or null if it is absent. */
    public @Nullable Json find(String field) {
        for (Json child : children) {
            if (child.name.equals(field)) {
                return child;
            }
        }
        return null;
    }

    /** Returns a field that this object must have. */
    public Json get(String field) {
        Json found = find(field);
        if (found == null) {
            throw mistake("the field \"" + field + "\" is missing; add it");
        }
        return found;
    }

    /** Runs a conversion of this value, and reports a library's refusal as a mistake here. */
    public <T> T checked(Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (Failure placed) {
            throw placed;
        } catch (IllegalArgumentException | DssException e) {
            throw mistake(Failure.describe(e));
        }
    }

    /** Returns the failure for a value that is not what was {@code expected}. */
    public Failure unexpected(String expected) {
        return mistake("expected " + expected + ", found " + shown());
    }

    /** Returns a failure that names this value's source, line and field. */
    public Failure mistake(String problem) {
        String path = path();
        return new Failure(source() + ", line " + line + (path.isEmpty() ? "" : ", " + path) + ": " + problem);
    }

    private void require(boolean holds, String expected) {
        if (!holds) {
            throw unexpected(expected);
        }
    }

    private String source() {
        return parent == null ? name : parent.source();
    }

    private String path() {
        if (parent == null) {
            return "";
        }
        String outer = parent.path();
        if (parent.isObject()) {
            return (outer.isEmpty() ? "" : outer + ".") + shorten(name);
        }
        return outer + "[" + parent.children.indexOf(this) + "]";
    }

    private String shown() {
        return switch (token) {
            case START_OBJECT -> "an object";
            case START_ARRAY -> "a list";
            case VALUE_STRING -> '"' + shorten(text) + '"';
            default -> shorten(text);
        };
    }

    private static String shorten(String text) {
        String safe = Text.printable(text.substring(0, Math.min(text.length(), 2 * QUOTED_BYTES)));
        String start = Text.truncate(safe, QUOTED_BYTES);
        return start.length() < safe.length() ? start + "..." : start;
    }
}
