package org.dssflux.codec;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.INT16;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT16;
import static org.dssflux.codec.buffer.DssTypes.enumeration;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.codec.buffer.Field.items;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/** Types and values as a user would define them. */
public final class Samples {
    public enum Health {
        UP,
        DOWN
    }

    public record Probe(String host, double load) {}

    public record Report(
            ProcessName from, Health health, List<Probe> probes, Optional<Probe> worst, List<String> notes) {}

    /** The names are on the wire only if {@code named} says so, one for each process. */
    public record Job(int processes, boolean named, List<ProcessName> names) {}

    public record Tree(List<Tree> children) {}

    public static final MessageCodec<Probe> PROBE =
            MessageCodec.of(Probe::new, item(STRING, Probe::host), item(DOUBLE, Probe::load));

    public static final MessageCodec<Report> REPORT = MessageCodec.of(
            Report::new,
            item(NAME, Report::from),
            item(enumeration(Health.class), Report::health),
            items(PROBE, Report::probes),
            item(PROBE.optional(), Report::worst),
            items(STRING, Report::notes));

    public static final DssType<Job> JOB = DssType.custom(
            160,
            "job",
            (out, job) -> {
                out.writeField(UINT16, job.processes()).writeField(BOOL, job.named());
                job.names().forEach(name -> out.writeField(NAME, name));
            },
            in -> {
                int processes = in.readField(UINT16);
                boolean named = in.readField(BOOL);
                List<ProcessName> names = new ArrayList<>();
                while (named && names.size() < processes) {
                    names.add(in.readField(NAME));
                }
                return new Job(processes, named, names);
            });

    public static final DssType<Tree> TREE = DssType.custom(
            161,
            "tree",
            (out, tree) -> out.writeField(INT16, (short) 0).write(Samples.TREE.list(), tree.children()),
            in -> {
                in.readField(INT16);
                return new Tree(in.read(Samples.TREE.list()));
            });

    public static final Report FULL_REPORT = new Report(
            new ProcessName(65537, 3),
            Health.DOWN,
            List.of(new Probe("nöde", 1e-7), new Probe("", -2.5)),
            Optional.of(new Probe("b", Double.MAX_VALUE)),
            List.of("one", "two"));

    public static final Report EMPTY_REPORT =
            new Report(new ProcessName(0, 0), Health.UP, List.of(), Optional.empty(), List.of());

    private Samples() {}

    public static ProcessStats stats(String node, int rank) {
        return new ProcessStats(
                node,
                rank,
                4711,
                "solver",
                'R',
                new Timeval(12, 5),
                20,
                (short) 4,
                1.5f,
                900f,
                64.25f,
                901f,
                (short) 1,
                new Timeval(1_800_000_000, 0));
    }

    public static Tree chain(int depth) {
        return new Tree(depth == 1 ? List.of() : List.of(chain(depth - 1)));
    }
}
