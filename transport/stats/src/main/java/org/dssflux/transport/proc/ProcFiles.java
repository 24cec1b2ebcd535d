package org.dssflux.transport.proc;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.dssflux.codec.value.Text;

/** Reads and takes apart the kernel's text files, in which names may be any bytes. */
final class ProcFiles {
    private static final Pattern SPACES = Pattern.compile("\\s+");

    /** Holds any file that every round reads. */
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[8192]);

    private ProcFiles() {}

    /** Empty for a process that has ended or is another user's, and for a file that this kernel lacks. */
    static String orEmpty(Path file) {
        // Files.readAllBytes would ask for a size, which these files lack, and make a buffer for each.
        try (InputStream in = new FileInputStream(file.toString())) {
            byte[] bytes = BUFFER.get();
            int length = 0;
            for (int n = in.read(bytes); n > 0; n = in.read(bytes, length, bytes.length - length)) {
                length += n;
                if (length == bytes.length) {
                    bytes = Arrays.copyOf(bytes, 2 * length);
                }
            }
            // The JDK is quicker, but would replace bytes that are no UTF-8.
            String text = new String(bytes, 0, length, StandardCharsets.UTF_8);
            return text.indexOf('\uFFFD') < 0 ? text : Text.fromBytes(bytes, 0, length);
        } catch (IOException e) {
            return "";
        }
    }

    static List<String> words(String line) {
        return List.of(SPACES.split(line.strip(), -1));
    }

    /** Splits {@code cmdline} or {@code environ}. */
    static List<String> nulSeparated(String text) {
        if (text.isEmpty()) {
            return List.of();
        }
        String joined = text.endsWith("\0") ? text.substring(0, text.length() - 1) : text;
        return List.of(joined.split("\0", -1));
    }

    /** Returns the rest of the first line that starts with a label, or nothing. */
    static String value(String text, String label) {
        int start = after(text, label, 0);
        return start < 0 ? "" : text.substring(start, lineEnd(text, start)).strip();
    }

    /** Returns the number on the first line that starts with a label, or zero. */
    static long number(String text, String label) {
        int start = after(text, label, 0);
        return start < 0 ? 0 : numberAt(text, start);
    }

    /** Returns the size on a line such as {@code VmRSS: 1716 kB}, or zero. */
    static long bytes(String text, String label) {
        return 1024 * number(text, label);
    }

    /** Adds up the sizes on all lines that start with a label. */
    static long totalBytes(String text, String label) {
        long kibibytes = 0;
        for (int start = after(text, label, 0); start >= 0; start = after(text, label, start)) {
            kibibytes += numberAt(text, start);
        }
        return 1024 * kibibytes;
    }

    /** Only a newline starts a line: a process may put a carriage return and a label into its own name. */
    private static int after(String text, String label, int from) {
        for (int at = text.indexOf(label, from); at >= 0; at = text.indexOf(label, at + 1)) {
            if (at == 0 || text.charAt(at - 1) == '\n') {
                return at + label.length();
            }
        }
        return -1;
    }

    private static int lineEnd(String text, int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    private static long numberAt(String text, int from) {
        int start = from;
        while (start < text.length() && (text.charAt(start) == ' ' || text.charAt(start) == '\t')) {
            start++;
        }
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return start == end ? 0 : Long.parseUnsignedLong(text, start, end, 10);
    }
}
