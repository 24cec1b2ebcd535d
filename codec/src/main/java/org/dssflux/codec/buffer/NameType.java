package org.dssflux.codec.buffer;

import java.util.List;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.value.ProcessName;

/** NAME, the one type that is written in columns: all jobids, then all vpids. */
final class NameType extends DssType<ProcessName> {
    NameType() {
        super(29, "name");
    }

    @Override
    void writeValue(Output out, ProcessName name) {
        out.tag(TypeIds.UINT32);
        out.int32((int) name.jobid());
        out.tag(TypeIds.UINT32);
        out.int32((int) name.vpid());
    }

    @Override
    void writeBody(Output out, List<? extends ProcessName> names) {
        out.tag(TypeIds.UINT32);
        names.forEach(name -> out.int32((int) name.jobid()));
        out.tag(TypeIds.UINT32);
        names.forEach(name -> out.int32((int) name.vpid()));
    }

    @Override
    Run<ProcessName> open(Input in, int count) {
        in.tag(TypeIds.UINT32);
        int[] jobids = new int[in.has(4L * count) ? count : 0];
        for (int i = 0; i < jobids.length; i++) {
            jobids[i] = in.int32();
        }
        in.tag(TypeIds.UINT32);
        return new Vpids(jobids);
    }

    @Override
    Layout prefixLayout(int count) {
        return Layout.of(Layout.TAG, Layout.fixed(4L * count), Layout.TAG);
    }

    @Override
    Layout bodyLayout(int count) {
        return Layout.of(prefixLayout(count), Layout.fixed(4L * count));
    }

    @Override
    long overhead() {
        return Overhead.PAIR;
    }

    private static final class Vpids implements Run<ProcessName> {
        private final int[] jobids;
        private int next;

        Vpids(int[] jobids) {
            this.jobids = jobids;
        }

        @Override
        public ProcessName readValue(Input in) {
            long vpid = Integer.toUnsignedLong(in.int32());
            return in.starved ? Input.unread() : new ProcessName(Integer.toUnsignedLong(jobids[next++]), vpid);
        }

        @Override
        public Layout valueLayout() {
            return Layout.fixed(4);
        }
    }
}
