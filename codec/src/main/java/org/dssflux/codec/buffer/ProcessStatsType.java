package org.dssflux.codec.buffer;

import static org.dssflux.codec.buffer.Layout.SIZED;
import static org.dssflux.codec.buffer.Layout.TAG;
import static org.dssflux.codec.buffer.Layout.fixed;

import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.Timeval;

/** PSTAT. */
final class ProcessStatsType extends SimpleType<ProcessStats> {
    private static final IntegerType<Integer> PID = (IntegerType<Integer>) DssTypes.PID;
    private static final int MAX_TEXT_ON_WIRE = 4 + ProcessStats.MAX_TEXT_BYTES + 1;

    ProcessStatsType() {
        super(
                23,
                "pstat",
                Layout.of(
                        TAG,
                        SIZED,
                        TAG,
                        fixed(4),
                        PID.fieldLayout(),
                        TAG,
                        SIZED,
                        TAG,
                        fixed(1),
                        TAG,
                        fixed(16),
                        TAG,
                        fixed(4),
                        TAG,
                        fixed(2),
                        Layout.repeat(4, SIZED),
                        TAG,
                        fixed(2),
                        TAG,
                        fixed(16)),
                4 * Overhead.OBJECT + 2 * Overhead.STRING);
    }

    @Override
    Form form() {
        return new Form.Opaque(schema(), this, StatsForms.PROCESS);
    }

    @Override
    boolean prefersCompact() {
        return true;
    }

    @Override
    void writeValue(Output out, ProcessStats stats) {
        writeText(out, "node", stats.node());
        out.tag(TypeIds.INT32);
        out.int32(stats.rank());
        out.tag(TypeIds.PID);
        out.int8(TypeIds.UINT32);
        out.int32(stats.pid());
        writeText(out, "command", stats.command());
        out.tag(TypeIds.BYTE);
        out.int8(stats.state());
        out.tag(TypeIds.TIMEVAL);
        out.timeval(stats.cpuTime());
        out.tag(TypeIds.INT32);
        out.int32(stats.priority());
        out.tag(TypeIds.INT16);
        out.int16(stats.threads());
        RealWriter.writeFloat(out, stats.pss());
        RealWriter.writeFloat(out, stats.vsize());
        RealWriter.writeFloat(out, stats.rss());
        RealWriter.writeFloat(out, stats.peakVsize());
        out.tag(TypeIds.INT16);
        out.int16(stats.processor());
        out.tag(TypeIds.TIMEVAL);
        out.timeval(stats.sampleTime());
    }

    /** Longer text would overrun a C reader's array. */
    private static void writeText(Output out, String field, String text) {
        out.tag(TypeIds.STRING);
        int start = out.size;
        out.string(text);
        if (out.size - start > MAX_TEXT_ON_WIRE) {
            throw tooLong(field, out.size - start - 5);
        }
    }

    /** Refuses what DSS would, so that a sample can be sent or not whichever encoding the peers choose. */
    static ProcessStats checked(ProcessStats stats) {
        checkText("node", stats.node());
        checkText("command", stats.command());
        return stats;
    }

    private static void checkText(String field, String text) {
        int seen = 0;
        for (int i = 0; i < text.length(); i++) {
            seen |= text.charAt(i) | (text.charAt(i) - 1);
        }
        int bytes = (seen & ~0x7F) == 0 ? text.length() : Text.toBytes(text).length;
        if (bytes > ProcessStats.MAX_TEXT_BYTES) {
            throw tooLong(field, bytes);
        }
    }

    private static IllegalArgumentException tooLong(String field, int bytes) {
        return new IllegalArgumentException("a PSTAT's " + field + " takes at most " + ProcessStats.MAX_TEXT_BYTES
                + " bytes, but this one has " + bytes + "; cut it with Text.truncate");
    }

    @Override
    public ProcessStats readValue(Input in) {
        String node = readText(in, "node");
        in.tag(TypeIds.INT32);
        int rank = in.int32();
        in.tag(TypeIds.PID);
        int pid = (int) PID.readNumber(in);
        String command = readText(in, "command");
        in.tag(TypeIds.BYTE);
        char state = (char) in.uint8();
        in.tag(TypeIds.TIMEVAL);
        Timeval cpuTime = in.timeval();
        in.tag(TypeIds.INT32);
        int priority = in.int32();
        in.tag(TypeIds.INT16);
        short threads = in.int16();
        if (in.starved) {
            return Input.unread();
        }
        float pss = RealReader.readFloat(in);
        float vsize = RealReader.readFloat(in);
        float rss = RealReader.readFloat(in);
        float peakVsize = RealReader.readFloat(in);
        in.tag(TypeIds.INT16);
        short processor = in.int16();
        in.tag(TypeIds.TIMEVAL);
        return new ProcessStats(
                node,
                rank,
                pid,
                command,
                state,
                cpuTime,
                priority,
                threads,
                pss,
                vsize,
                rss,
                peakVsize,
                processor,
                in.timeval());
    }

    private static String readText(Input in, String field) {
        in.tag(TypeIds.STRING);
        int start = in.position;
        String text = in.string();
        int taken = in.position - start;
        if (taken > MAX_TEXT_ON_WIRE && !in.starved) {
            throw tooLong(in, field, taken);
        }
        return text;
    }

    private static DssFormatException tooLong(Input in, String field, int taken) {
        String expected = "a PSTAT " + field + " of at most " + ProcessStats.MAX_TEXT_BYTES + " bytes";
        return in.fault(Reason.INVALID, taken, expected, "one of " + (taken - 5));
    }
}
