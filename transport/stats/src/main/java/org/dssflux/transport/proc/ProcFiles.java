package org.dssflux.transport.proc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;

/** Reads the kernel's text files, in which names may be any bytes. */
final class ProcFiles {
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final float KIB_PER_MIB = 1024;

    private ProcFiles() {}

    static String required(Path file) {
        try {
            return read(file);
        } catch (IOException e) {
            throw new DssException("cannot read " + file + ": " + e, e);
        }
    }

    /** Empty for a process that has ended or is another user's, and for a file that this kernel lacks. */
    static String orEmpty(Path file) {
        try {
            return read(file);
        } catch (IOException e) {
            return "";
        }
    }

    private static String read(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return Text.fromBytes(bytes, 0, bytes.length);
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

    /** Adds up the lines such as {@code VmRSS: 1716 kB} that have this label, colon included. */
    static float mebibytes(String text, String label) {
        // Not String.lines(): a process may put a carriage return and a label into its own name.
        long kibibytes = Stream.of(text.split("\n"))
                .filter(line -> line.startsWith(label))
                .mapToLong(line ->
                        Long.parseLong(words(line.substring(label.length())).get(0)))
                .sum();
        return kibibytes / KIB_PER_MIB;
    }
}
