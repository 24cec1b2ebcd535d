package org.dssflux.codec.buffer;

import static org.dssflux.codec.buffer.Layout.SIZED;
import static org.dssflux.codec.buffer.Layout.TAG;

import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;

/** NODE_STAT. */
final class NodeStatsType extends SimpleType<NodeStats> {
    /** An interface with a null name. */
    private static final int LEAST_DEVICE_BYTES = 4 + 6 * 8;

    NodeStatsType() {
        super(
                24,
                "node_stat",
                Layout.of(Layout.repeat(11, SIZED), TAG, Layout.fixed(16), devices(11), devices(6)),
                2 * Overhead.OBJECT + 2 * Overhead.BYTES);
    }

    private static Layout devices(int counters) {
        Layout device = Layout.of(TAG, SIZED, Layout.repeat(counters, Layout.of(TAG, Layout.fixed(8))));
        return Layout.of(TAG, Layout.counted(count -> Layout.repeat(count, device)));
    }

    @Override
    Form form() {
        return new Form.Opaque(schema(), this, StatsForms.NODE);
    }

    @Override
    boolean prefersCompact() {
        return true;
    }

    @Override
    void writeValue(Output out, NodeStats stats) {
        RealWriter.writeFloat(out, stats.load1());
        RealWriter.writeFloat(out, stats.load5());
        RealWriter.writeFloat(out, stats.load15());
        RealWriter.writeFloat(out, stats.totalMemory());
        RealWriter.writeFloat(out, stats.freeMemory());
        RealWriter.writeFloat(out, stats.buffers());
        RealWriter.writeFloat(out, stats.cached());
        RealWriter.writeFloat(out, stats.swapCached());
        RealWriter.writeFloat(out, stats.swapTotal());
        RealWriter.writeFloat(out, stats.swapFree());
        RealWriter.writeFloat(out, stats.mapped());
        out.tag(TypeIds.TIMEVAL);
        out.timeval(stats.sampleTime());
        List<NodeStats.Disk> disks = stats.disks();
        writeCount(out, disks.size());
        for (int i = 0; i < disks.size(); i++) {
            writeDisk(out, disks.get(i));
        }
        List<NodeStats.Interface> interfaces = stats.interfaces();
        writeCount(out, interfaces.size());
        for (int i = 0; i < interfaces.size(); i++) {
            writeInterface(out, interfaces.get(i));
        }
    }

    private static void writeCount(Output out, int count) {
        out.tag(TypeIds.INT32);
        out.int32(count);
    }

    private static void writeDisk(Output out, NodeStats.Disk disk) {
        out.tag(TypeIds.STRING);
        out.string(disk.name());
        writeCounter(out, disk.readsCompleted());
        writeCounter(out, disk.readsMerged());
        writeCounter(out, disk.sectorsRead());
        writeCounter(out, disk.millisReading());
        writeCounter(out, disk.writesCompleted());
        writeCounter(out, disk.writesMerged());
        writeCounter(out, disk.sectorsWritten());
        writeCounter(out, disk.millisWriting());
        writeCounter(out, disk.iosInProgress());
        writeCounter(out, disk.millisIo());
        writeCounter(out, disk.weightedMillisIo());
    }

    private static void writeInterface(Output out, NodeStats.Interface device) {
        out.tag(TypeIds.STRING);
        out.string(device.name());
        writeCounter(out, device.bytesReceived());
        writeCounter(out, device.packetsReceived());
        writeCounter(out, device.receiveErrors());
        writeCounter(out, device.bytesSent());
        writeCounter(out, device.packetsSent());
        writeCounter(out, device.sendErrors());
    }

    private static void writeCounter(Output out, long counter) {
        out.tag(TypeIds.UINT64);
        out.int64(counter);
    }

    @Override
    public NodeStats readValue(Input in) {
        return new NodeStats(
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                real(in),
                sampleTime(in),
                readDevices(in, NodeStatsType::readDisk),
                readDevices(in, NodeStatsType::readInterface));
    }

    @SuppressWarnings("unchecked") // The list holds only what the reader gave.
    private static <D> List<D> readDevices(Input in, Function<Input, D> reader) {
        in.tag(TypeIds.INT32);
        int count = in.length("number of devices");
        if (!in.has((long) count * LEAST_DEVICE_BYTES)) {
            return List.of();
        }
        in.charge((long) count * (Overhead.SLOT + Overhead.OBJECT + Overhead.STRING));
        Object[] devices = new Object[count];
        for (int i = 0; i < devices.length; i++) {
            in.tag(TypeIds.STRING);
            devices[i] = reader.apply(in);
        }
        return (List<D>) List.of(devices);
    }

    private static NodeStats.Disk readDisk(Input in) {
        return new NodeStats.Disk(
                in.nullableString(),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in),
                counter(in));
    }

    private static NodeStats.Interface readInterface(Input in) {
        return new NodeStats.Interface(
                in.nullableString(), counter(in), counter(in), counter(in), counter(in), counter(in), counter(in));
    }

    private static float real(Input in) {
        return RealReader.readFloat(in);
    }

    private static Timeval sampleTime(Input in) {
        in.tag(TypeIds.TIMEVAL);
        return in.timeval();
    }

    private static long counter(Input in) {
        in.tag(TypeIds.UINT64);
        return in.int64();
    }
}
