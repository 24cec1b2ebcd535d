package org.dssflux.cli.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.json.JsonInput;
import org.dssflux.cli.lines.Types;
import org.dssflux.cli.shell.Failure;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ValueType;
import picocli.CommandLine.Option;

/** Reads {@code KEY=VALUE} arguments. */
final class Assignments {
    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "The type of the values, such as int32, uint64, bool, double or byte_object (in hex). "
                    + "Default: string.")
    ValueType type = ValueType.STRING;

    @Option(
            names = "--escaped",
            description = "Read \\xHH in keys and values as one byte, which is how get prints control characters.")
    boolean escaped;

    KeyValue[] parse(List<String> arguments) {
        return arguments.stream().map(this::parse).toArray(KeyValue[]::new);
    }

    /** As {@link #parse(List)}, with messages that do not repeat a value. */
    KeyValue[] parseHidden(List<String> arguments) {
        return arguments.stream().map(this::parseHidden).toArray(KeyValue[]::new);
    }

    private KeyValue parseHidden(String argument) {
        try {
            return parse(argument);
        } catch (Failure mistake) {
            int equals = argument.indexOf('=');
            throw Failure.usage(
                    equals < 1
                            ? "expected KEY=VALUE; a token needs -t before it"
                            : "the value of the key " + argument.substring(0, equals) + " is no " + Json.wordOf(type));
        }
    }

    private String unescaped(String text) {
        return escaped ? Escapes.unescape(text) : text;
    }

    private KeyValue parse(String argument) {
        int equals = argument.indexOf('=');
        if (equals < 1) {
            throw Failure.usage("expected KEY=VALUE, found '" + argument + "'; a token needs -t before it");
        }
        String key = unescaped(argument.substring(0, equals));
        String text = unescaped(argument.substring(equals + 1));
        String source = "'" + text + "' as the " + Json.wordOf(type) + " of the key " + key;
        try {
            return switch (type) {
                case STRING -> KeyValue.of(key, text);
                case BYTE_OBJECT -> KeyValue.of(key, Bytes.fromHex(text));
                default -> new KeyValue(key, type, Types.notation(type).read(json(source, text)));
            };
        } catch (Failure mistake) {
            throw Failure.usage(Failure.describe(mistake));
        } catch (IOException | IllegalArgumentException e) {
            String problem =
                    type == ValueType.BYTE_OBJECT ? "expected hex digits, two for each byte" : Failure.describe(e);
            throw Failure.usage(source + ": " + problem);
        }
    }

    /** Other values are written as in a message line. */
    private static Json json(String source, String text) throws IOException {
        JsonInput input = new JsonInput(new ByteArrayInputStream(text.getBytes(UTF_8)), source);
        Json value = input.next();
        if (value == null || input.next() != null) {
            throw new IllegalArgumentException("expected one value");
        }
        return value;
    }
}
