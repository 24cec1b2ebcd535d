package org.dssflux.codec.buffer;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.Timeval;
import org.jspecify.annotations.Nullable;

/** The text of C's {@code print}, with the true value wherever C shows a wrong one, a rounded one or none. */
final class PrintForm {
    private static final DateTimeFormatter CTIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss u", Locale.US);

    private PrintForm() {}

    static String of(DssType<?> type, String prefix, @Nullable Object value) {
        if (TypeRegistry.builtIn()
                .byId(type.id())
                .filter(known -> known.name().equals(type.name()))
                .isEmpty()) {
            return prefix + "Data type: " + type.name().toUpperCase(Locale.ROOT) + "\tValue: "
                    + Text.printable(String.valueOf(value));
        }
        String start = prefix + "Data type: OPAL_" + type.name().toUpperCase(Locale.ROOT);
        if (value instanceof ProcessStats stats) {
            return process(prefix, stats);
        } else if (value instanceof NodeStats stats) {
            return node(prefix, stats);
        } else if (value instanceof KeyValue entry) {
            return prefix + keyValue(entry);
        } else if (value instanceof EnvVar variable) {
            return prefix + "OPAL_VALUE: Data type: OPAL_ENVAR" + envVar(variable);
        } else if (value instanceof ProcessName name) {
            return prefix + "Data type: ORTE_PROCESS_NAME\tData Value: " + scalar("name", name);
        } else if (value instanceof Bytes bytes) {
            return start + "\tSize: " + bytes.size();
        } else if (value instanceof DssBuffer buffer) {
            return start + "\tSize: " + buffer.bytes().size();
        } else if (value instanceof Nothing) {
            return start;
        } else if (value instanceof Boolean flag) {
            return start + "\tValue: " + (flag ? "TRUE" : "FALSE");
        }
        return start + "\tValue: " + (value == null ? "NULL pointer" : scalar(type.name(), value));
    }

    private static String scalar(String type, Object value) {
        return switch (type) {
            case "byte" -> Integer.toHexString((Byte) value & 0xFF);
            case "size", "uint64" -> Long.toUnsignedString((Long) value);
            case "float", "double" -> decimals((Number) value, 6);
            case "timeval" -> timeval((Timeval) value);
            case "time" -> time((Long) value);
            case "name" -> "[" + ((ProcessName) value).jobid() + "," + ((ProcessName) value).vpid() + "]";
            case "status" -> StatusText.of((Integer) value);
            default -> Text.printable(value.toString());
        };
    }

    private static String keyValue(KeyValue entry) {
        String start = "OPAL_VALUE: Data type: OPAL_" + entry.type() + "\tKey: " + text(entry.key(), "(null)");
        Object value = entry.value();
        if (value instanceof Nothing) {
            return start;
        } else if (value instanceof Bytes bytes) {
            return start + "\tData: " + (bytes.size() == 0 ? "NULL" : "NON-NULL") + "\tSize: " + bytes.size();
        } else if (value instanceof EnvVar variable) {
            return start + envVar(variable);
        }
        return start + "\tValue: "
                + (value == null ? "(null)" : scalar(entry.type().name().toLowerCase(Locale.ROOT), value));
    }

    private static String envVar(EnvVar variable) {
        return "\tName: " + text(variable.name(), "NULL") + "\tValue: " + text(variable.value(), "NULL")
                + "\tSeparator: " + letter(variable.separator());
    }

    private static String process(String prefix, ProcessStats stats) {
        return prefix + "OPAL_PSTATS SAMPLED AT: " + timeval(stats.sampleTime()) + "\n"
                + prefix + "node: " + Text.printable(stats.node()) + " rank: " + stats.rank() + " pid: " + stats.pid()
                + " cmd: " + Text.printable(stats.command()) + " state: " + letter(stats.state())
                + " pri: " + stats.priority() + " #threads: " + stats.threads() + " Processor: " + stats.processor()
                + "\n"
                + prefix + "\ttime: " + timeval(stats.cpuTime()) + " cpu:  0.00  PSS: " + real(stats.pss(), 8)
                + "  VMsize: " + real(stats.vsize(), 8) + " PeakVMSize: " + real(stats.peakVsize(), 8)
                + " RSS: " + real(stats.rss(), 8) + "\n";
    }

    private static String node(String prefix, NodeStats stats) {
        return prefix + "OPAL_NODE_STATS SAMPLED AT: " + timeval(stats.sampleTime()) + "\n"
                + prefix + "Total Mem: " + real(stats.totalMemory(), 5) + " Free Mem: " + real(stats.freeMemory(), 5)
                + " Buffers: " + real(stats.buffers(), 5) + " Cached: " + real(stats.cached(), 5) + "\n"
                + prefix + "SwapCached: " + real(stats.swapCached(), 5) + " SwapTotal: " + real(stats.swapTotal(), 5)
                + " SwapFree: " + real(stats.swapFree(), 5) + " Mapped: " + real(stats.mapped(), 5) + "\n"
                + prefix + "\tla: " + real(stats.load1(), 5) + "\tla5: " + real(stats.load5(), 5)
                + "\tla15: " + real(stats.load15(), 5) + "\n";
    }

    private static String real(float value, int width) {
        String digits = decimals(value, 2);
        return " ".repeat(Math.max(0, width - digits.length())) + digits;
    }

    /** Returns C's text if it reads back to the same bits, and else one that does. */
    private static String decimals(Number real, int count) {
        String fixed = RealWriter.fixed(real.doubleValue(), count);
        if (!Double.isFinite(real.doubleValue())) {
            return fixed;
        }
        double read = real instanceof Float ? Float.parseFloat(fixed) : Double.parseDouble(fixed);
        return read == real.doubleValue() ? fixed : real.toString();
    }

    private static String timeval(Timeval value) {
        return String.format(Locale.ROOT, "%d.%06d", value.seconds(), value.microseconds());
    }

    private static String time(long seconds) {
        try {
            return CTIME.format(Instant.ofEpochSecond(seconds).atZone(ZoneId.systemDefault()));
        } catch (DateTimeException beyondAnyCalendar) {
            return seconds + " seconds since 1970";
        }
    }

    private static String letter(char letter) {
        return letter == 0 ? " " : Text.printable(String.valueOf(letter));
    }

    private static String text(@Nullable String text, String ifNull) {
        return text == null ? ifNull : Text.printable(text);
    }
}
