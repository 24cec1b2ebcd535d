package org.dssflux.cli.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Numbered message lines. */
final class Lines {
    private Lines() {}

    static String line(int tag, int number) {
        return "{\"tag\":" + tag + ",\"items\":[{\"type\":\"int32\",\"values\":[" + number + "]}]}\n";
    }

    static InputStream numbered(int count, IntUnaryOperator tagOf) {
        return new ByteArrayInputStream(IntStream.range(0, count)
                .mapToObj(number -> line(tagOf.applyAsInt(number), number))
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    }

    static int numberIn(String line) {
        return Integer.parseInt(line, line.lastIndexOf('[') + 1, line.indexOf(']'), 10);
    }
}
