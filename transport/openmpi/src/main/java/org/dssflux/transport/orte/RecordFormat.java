package org.dssflux.transport.orte;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.INT16;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.JOBID;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.NULLABLE_STRING;
import static org.dssflux.codec.buffer.DssTypes.SIZE;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT16;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.DssTypes.VALUE;
import static org.dssflux.codec.buffer.DssTypes.VPID;
import static org.dssflux.transport.orte.OrteTypes.APP;
import static org.dssflux.transport.orte.OrteTypes.ATTR;
import static org.dssflux.transport.orte.OrteTypes.COUNTER;
import static org.dssflux.transport.orte.OrteTypes.JOB_STATE;
import static org.dssflux.transport.orte.OrteTypes.MAP;
import static org.dssflux.transport.orte.OrteTypes.NODE_STATE;
import static org.dssflux.transport.orte.OrteTypes.PROC;
import static org.dssflux.transport.orte.OrteTypes.PROC_STATE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;

/** The fields of ORTE's records, in wire order. Types with equal bytes still differ in described mode. */
final class RecordFormat {
    /** A COUNTER and, unless that is 0, one tag for all the strings: a COUNTER's tag before an ordinary item. */
    private static final DssType<List<String>> STRINGS =
            DssType.custom(COUNTER.id(), "strings", RecordFormat::writeStrings, RecordFormat::readStrings);

    private RecordFormat() {}

    static void writeJob(DssWriter out, Job job) {
        out.writeField(JOBID, job.jobid()).writeField(UINT16, job.flags());
        writeCounted(out, ATTR, job.attributes());
        writeCounted(out, VALUE, job.info());
        writeEach(out.writeField(INT32, job.personality().size()), STRING, job.personality());
        writeEach(out.writeField(UINT32, (long) job.apps().size()), APP, job.apps());
        out.writeField(VPID, job.processCount()).writeField(VPID, job.rankOffset());
        writeEach(out, PROC, job.procs());
        out.writeField(VPID, job.stdinTarget()).writeField(COUNTER, job.totalSlots());
        writeCounted(out, MAP, job.map().stream().toList());
        out.writeField(INT32, job.bookmark()).writeField(JOB_STATE, job.state());
    }

    static Job readJob(DssReader in) {
        long jobid = in.readField(JOBID);
        int flags = in.readField(UINT16);
        List<Attribute> attributes = readCounted(in, ATTR);
        List<KeyValue> info = readCounted(in, VALUE);
        List<String> personality = readEach(in, STRING, in.readField(INT32));
        List<App> apps = readEach(in, APP, in.readField(UINT32));
        long processCount = in.readField(VPID);
        return new Job(
                jobid,
                flags,
                attributes,
                info,
                personality,
                apps,
                processCount,
                in.readField(VPID),
                readEach(in, PROC, Job.procsOnWire(attributes, processCount)),
                in.readField(VPID),
                in.readField(COUNTER),
                in.readField(COUNTER) == 0 ? Optional.empty() : Optional.of(in.readField(MAP)),
                in.readField(INT32),
                in.readField(JOB_STATE));
    }

    @SuppressWarnings("NullAway") // It does not see that NULLABLE_STRING takes null.
    static void writeApp(DssWriter out, App app) {
        out.writeField(COUNTER, app.index())
                .writeField(NULLABLE_STRING, app.executable())
                .writeField(COUNTER, app.processCount())
                .writeField(VPID, app.firstRank())
                .writeField(STRINGS, app.arguments())
                .writeField(STRINGS, app.environment())
                .writeField(NULLABLE_STRING, app.directory());
        writeCounted(out, ATTR, app.attributes());
    }

    static App readApp(DssReader in) {
        return new App(
                in.readField(COUNTER),
                in.readField(NULLABLE_STRING),
                in.readField(COUNTER),
                in.readField(VPID),
                in.readField(STRINGS),
                in.readField(STRINGS),
                in.readField(NULLABLE_STRING),
                readCounted(in, ATTR));
    }

    @SuppressWarnings("NullAway") // It does not see that NULLABLE_STRING takes null.
    static void writeMap(DssWriter out, JobMap map) {
        out.writeField(NULLABLE_STRING, map.requestedMapper())
                .writeField(NULLABLE_STRING, map.mapper())
                .writeField(UINT16, map.mapping())
                .writeField(UINT16, map.ranking())
                .writeField(UINT16, map.binding())
                .writeField(NULLABLE_STRING, map.processesPerResource())
                .writeField(INT16, map.cpusPerRank())
                .writeField(BOOL, map.display())
                .writeField(UINT32, map.nodeCount());
    }

    static JobMap readMap(DssReader in) {
        return new JobMap(
                in.readField(NULLABLE_STRING),
                in.readField(NULLABLE_STRING),
                in.readField(UINT16),
                in.readField(UINT16),
                in.readField(UINT16),
                in.readField(NULLABLE_STRING),
                in.readField(INT16),
                in.readField(BOOL),
                in.readField(UINT32));
    }

    static void writeNode(DssWriter out, Node node) {
        out.writeField(STRING, node.name())
                .writeField(VPID, node.processCount())
                .writeField(UINT8, node.oversubscribed())
                .writeField(NODE_STATE, node.state());
        writeCounted(out, ATTR, node.attributes());
    }

    static Node readNode(DssReader in) {
        return new Node(
                in.readField(STRING),
                in.readField(VPID),
                in.readField(UINT8),
                in.readField(NODE_STATE),
                readCounted(in, ATTR));
    }

    static void writeProc(DssWriter out, Proc proc) {
        out.writeField(NAME, proc.name())
                .writeField(VPID, proc.daemon())
                .writeField(UINT16, proc.localRank())
                .writeField(UINT16, proc.nodeRank())
                .writeField(PROC_STATE, proc.state())
                .writeField(COUNTER, proc.appIndex())
                .writeField(UINT32, proc.appRank());
        writeCounted(out, ATTR, proc.attributes());
    }

    static Proc readProc(DssReader in) {
        return new Proc(
                in.readField(NAME),
                in.readField(VPID),
                in.readField(UINT16),
                in.readField(UINT16),
                in.readField(PROC_STATE),
                in.readField(COUNTER),
                in.readField(UINT32),
                readCounted(in, ATTR));
    }

    static void writeSignature(DssWriter out, List<ProcessName> names) {
        out.write(SIZE, (long) names.size());
        if (!names.isEmpty()) {
            out.write(NAME.list(), names);
        }
    }

    static List<ProcessName> readSignature(DssReader in) {
        long size = in.read(SIZE);
        List<ProcessName> names = size == 0 ? List.of() : in.read(NAME.list());
        if (names.size() != size) {
            throw new IllegalArgumentException(
                    "it announces " + Long.toUnsignedString(size) + " names, but holds " + names.size());
        }
        return names;
    }

    private static void writeStrings(DssWriter out, List<String> strings) {
        if (strings.isEmpty()) {
            out.writeField(INT32, 0);
        } else {
            out.write(STRING.list(), strings);
        }
    }

    private static List<String> readStrings(DssReader in) {
        if (in.mode() == Mode.DESCRIBED
                && in.peek().filter(item -> item.count() == 0).isPresent()) {
            return readEach(in, STRING, in.readField(INT32));
        }
        return in.read(STRING.list());
    }

    private static <T> void writeCounted(DssWriter out, DssType<T> type, List<T> values) {
        writeEach(out.writeField(COUNTER, values.size()), type, values);
    }

    private static <T> List<T> readCounted(DssReader in, DssType<T> type) {
        return readEach(in, type, in.readField(COUNTER));
    }

    private static <T> void writeEach(DssWriter out, DssType<T> type, List<T> values) {
        values.forEach(value -> out.writeField(type, value));
    }

    /** Grows with the values that are really there, whatever the count claims. */
    private static <T> List<T> readEach(DssReader in, DssType<T> type, long count) {
        if (count < 0) {
            throw new IllegalArgumentException("the count of " + type.name() + " is " + count);
        }
        List<T> values = new ArrayList<>();
        while (values.size() < count) {
            values.add(in.readField(type));
        }
        return values;
    }
}
