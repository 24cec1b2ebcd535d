package org.dssflux.transport.session;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.UUID;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.session.Signal.Shape;

/** Decides whether two ends mean the same by a topic. */
final class Schemas {
    private static final String ANYTHING = "*";
    private static final int MAX_CHARS = 4096;
    private static final int SHOWN_CHARS = 180;

    private Schemas() {}

    static Shape shapeOf(Topic<?> topic) {
        String schema = topic.schema();
        return new Shape(topic.mode() == Mode.DESCRIBED, schema.length() <= MAX_CHARS ? schema : abridged(schema));
    }

    /** A schema too long for a signal is compared by a digest, unless it is extensible, which lets the two sides differ. */
    private static String abridged(String schema) {
        return schema.contains("<") ? ANYTHING : "#" + UUID.nameUUIDFromBytes(schema.getBytes(StandardCharsets.UTF_8));
    }

    static String describe(Shape shape, Optional<Shape> reply) {
        return describe(shape)
                + reply.map(back -> " answered by " + describe(back)).orElse(" with no reply");
    }

    private static String describe(Shape shape) {
        return (shape.described() ? "described " : "plain ") + shortened(shape.schema());
    }

    /** A message that names four schemas must still fit a fault. */
    private static String shortened(String schema) {
        return schema.length() <= SHOWN_CHARS ? schema : schema.substring(0, SHOWN_CHARS) + "...";
    }

    static boolean agree(Shape first, Shape second) {
        return first.schema().equals(ANYTHING)
                || second.schema().equals(ANYTHING)
                || (first.described() == second.described() && agree(first.schema(), second.schema()));
    }

    /** Equal, except that an extensible message, in angle brackets, may have further fields on one side. */
    private static boolean agree(String first, String second) {
        if (first.equals(second)) {
            return true;
        }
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

    private static boolean startsField(String schema, int at) {
        return schema.charAt(at) == ',' || (at > 0 && schema.charAt(at - 1) == '<');
    }

    private static int closingBracket(String schema, int from) {
        int depth = 0;
        int at = from;
        for (; at < schema.length(); at++) {
            if (schema.charAt(at) == '<') {
                depth++;
            } else if (schema.charAt(at) == '>' && depth-- == 0) {
                break;
            }
        }
        return at;
    }
}
