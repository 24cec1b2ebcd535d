package org.dssflux.cli.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** The notations of numbers, text and bytes, with the Java types that the codec gives them. */
public final class Scalars {
    public static final Notation<Boolean> BOOL = Notation.of(JsonGenerator::writeBoolean, Json::bool);
    public static final Notation<Byte> INT8 = integer(Byte.MIN_VALUE, Byte.MAX_VALUE, value -> (byte) value);
    public static final Notation<Short> INT16 = integer(Short.MIN_VALUE, Short.MAX_VALUE, value -> (short) value);
    public static final Notation<Integer> INT32 = integer(Integer.MIN_VALUE, Integer.MAX_VALUE, Math::toIntExact);
    public static final Notation<Long> INT64 = integer(Long.MIN_VALUE, Long.MAX_VALUE, value -> value);
    public static final Notation<Integer> UINT8 = integer(0, 0xFF, Math::toIntExact);
    public static final Notation<Integer> UINT16 = integer(0, 0xFFFF, Math::toIntExact);
    public static final Notation<Long> UINT32 = integer(0, 0xFFFF_FFFFL, value -> value);
    public static final Notation<Long> UINT64 =
            Notation.of((out, bits) -> out.writeNumber(Long.toUnsignedString(bits)), Json::unsigned64);
    public static final Notation<Byte> BYTE = UINT8.map(Integer::byteValue, Byte::toUnsignedInt);

    public static final Notation<Double> DOUBLE =
            Notation.of(Scalars::writeReal, json -> readReal(json, "double", Double::parseDouble));

    /** Written as the double of the same value. A conversion need not keep the sign of a NaN, hence copySign. */
    public static final Notation<Float> FLOAT = Notation.of(
            (out, value) -> writeReal(out, Math.copySign((double) value, Math.copySign(1f, value))), json -> {
                double value = readReal(json, "float", Float::parseFloat);
                return Math.copySign((float) value, (float) Math.copySign(1d, value));
            });

    /** Bytes as a string of hex digits. */
    public static final Notation<Bytes> HEX =
            Notation.of((out, bytes) -> out.writeString(bytes.toHex()), Scalars::readHex);

    /** A JSON string, null, or <code>{"hex"}</code> for bytes that are not UTF-8. */
    public static final Notation<@Nullable String> STRING =
            Notation.<@Nullable String>of(Scalars::writeString, Scalars::readString);

    /** One byte, as the character with that code. */
    public static final Notation<Character> LETTER =
            Notation.of((out, letter) -> out.writeString(letter.toString()), Scalars::readLetter);

    public static final Notation<Nothing> NOTHING = Notation.of((out, nothing) -> out.writeNull(), json -> {
        if (!json.isNull()) {
            throw json.unexpected("null");
        }
        return Nothing.NOTHING;
    });

    private static final String REAL = "a number, \"nan\", \"-nan\", \"inf\", \"-inf\" or \"-0\"";
    private static final Pattern ZERO = Pattern.compile("-?[0.]+([eE].*)?");

    private Scalars() {}

    private static <N extends Number> Notation<N> integer(long min, long max, LongFunction<N> narrow) {
        return Notation.of(
                (out, value) -> out.writeNumber(value.longValue()), json -> narrow.apply(json.integer(min, max)));
    }

    private static void writeReal(JsonGenerator out, double value) throws IOException {
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        if (!Double.isFinite(value)) {
            out.writeString(sign + (Double.isNaN(value) ? "nan" : "inf"));
        } else if (value == 0 && !sign.isEmpty()) {
            out.writeString("-0");
        } else {
            out.writeNumber(value);
        }
    }

    private static double readReal(Json json, String type, ToDoubleFunction<String> parse) {
        if (json.isString()) {
            return switch (json.string(REAL).toLowerCase(Locale.ROOT)) {
                case "nan" -> Double.NaN;
                case "-nan" -> Math.copySign(Double.NaN, -1);
                case "inf" -> Double.POSITIVE_INFINITY;
                case "-inf" -> Double.NEGATIVE_INFINITY;
                case "-0" -> -0.0;
                default -> throw json.unexpected(REAL);
            };
        }
        String digits = json.number(REAL);
        double value = parse.applyAsDouble(digits);
        if (Double.isInfinite(value) || (value == 0 && !ZERO.matcher(digits).matches())) {
            throw json.unexpected("a number within the range of a " + type);
        }
        return value;
    }

    private static Bytes readHex(Json json) {
        String expected = "a string of hex digits, two for each byte";
        try {
            return Bytes.fromHex(json.string(expected));
        } catch (IllegalArgumentException e) {
            throw json.unexpected(expected);
        }
    }

    private static void writeString(JsonGenerator out, @Nullable String text) throws IOException {
        if (text == null || Text.isUnicode(text)) {
            out.writeString(text);
        } else {
            out.writeStartObject();
            HEX.writeField(out, "hex", Bytes.copyOf(Text.toBytes(text)));
            out.writeEndObject();
        }
    }

    private static @Nullable String readString(Json json) {
        if (json.isNull()) {
            return null;
        }
        String text;
        if (json.isObject()) {
            byte[] bytes = readHex(json.object(List.of("hex")).get("hex")).toArray();
            text = Text.fromBytes(bytes, 0, bytes.length);
        } else {
            text = json.string("a string in quotes, null or {\"hex\": ...}");
            if (!Text.isUnicode(text)) {
                throw json.mistake("half a surrogate pair is not text; give raw bytes as {\"hex\": ...}");
            }
        }
        if (text.indexOf(0) >= 0) {
            throw json.mistake("a string cannot hold a zero byte; use the type byte_object");
        }
        return text;
    }

    private static char readLetter(Json json) {
        String expected = "a string of one character with a code up to 255";
        String text = json.string(expected);
        if (text.length() != 1 || text.charAt(0) > 0xFF) {
            throw json.unexpected(expected);
        }
        return text.charAt(0);
    }
}
