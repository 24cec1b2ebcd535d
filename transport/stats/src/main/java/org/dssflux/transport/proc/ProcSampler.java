package org.dssflux.transport.proc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/** Samples Linux's {@code /proc}. */
final class ProcSampler implements Sampler {
    /** USER_HZ, which is part of Linux's ABI and does not follow the kernel's own timer. */
    private static final Duration TICK = Duration.ofMillis(10);

    private static final Pattern PID = Pattern.compile("[0-9]{1,9}");
    private static final Comparator<ProcessSample> BY_JOB_AND_RANK = Comparator.comparing(ProcessSample::job)
            .thenComparingInt(sample -> sample.stats().rank())
            .thenComparingInt(sample -> sample.stats().pid());

    private final Path root;
    private final Clock clock;

    ProcSampler(Path root, Clock clock) {
        this.root = Objects.requireNonNull(root, "root");
        this.clock = Objects.requireNonNull(clock, "clock");
    }

    @Override
    public String host() {
        return ProcFiles.required(root.resolve("sys/kernel/hostname")).strip();
    }

    @Override
    public NodeStats node() {
        return NodeFiles.read(root, now());
    }

    @Override
    public Optional<ProcessSample> process(int pid) {
        return alone(pid, host());
    }

    @Override
    public List<ProcessSample> processes(Filter selected) {
        String host = host();
        return tasks().stream()
                .filter(task -> selected.matches(task.pid(), task.arguments()))
                .flatMap(task -> alone(task.pid(), host).stream())
                .toList();
    }

    @Override
    public List<ProcessSample> ranksExcept(Filter ignored) {
        String host = host();
        return RankFinder.find(tasks(), host, ignored).stream()
                .flatMap(rank -> withDescendants(rank, host).stream())
                .sorted(BY_JOB_AND_RANK)
                .toList();
    }

    private List<Task> tasks() {
        try (Stream<Path> entries = Files.list(root)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(PID.asMatchPredicate())
                    .map(Integer::valueOf)
                    .sorted()
                    .flatMap(pid -> Task.read(root, pid).stream())
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new DssException("cannot list the processes in " + root + ": " + e, e);
        }
    }

    private Optional<ProcessSample> alone(int pid, String host) {
        return Task.read(root, pid)
                .flatMap(task -> sample(task, List.of(task), task.ownTicks(), task.membership(), host));
    }

    private Optional<ProcessSample> withDescendants(RankFinder.Rank rank, String host) {
        // The search took a while, and a CPU percentage is only right if the times are read with the clock.
        List<Task> members = rank.members.stream()
                .flatMap(member -> Task.read(root, member.pid()).stream())
                .toList();
        long ticks = members.stream()
                .mapToLong(member -> member.ownTicks() + member.endedChildrenTicks())
                .sum();
        int pid = rank.top().pid();
        return members.stream()
                .filter(member -> member.pid() == pid)
                .findAny()
                .flatMap(top -> sample(top, members, ticks, rank.membership, host));
    }

    private Optional<ProcessSample> sample(
            Task top, List<Task> members, long ticks, Membership membership, String host) {
        Timeval now = now();
        boolean running = top.state() == 'S' && members.stream().anyMatch(member -> member.state() == 'R');
        int threads = members.stream().mapToInt(Task::threads).sum();
        return members.stream()
                .flatMap(member -> member.memory().stream())
                .reduce(Task.Memory::plus)
                .map(memory -> new ProcessStats(
                        StatNames.fitted(StatNames.withoutDomain(host)),
                        membership.rank(),
                        top.pid(),
                        StatNames.fitted(top.command()),
                        running ? 'R' : top.state(),
                        Timeval.of(TICK.multipliedBy(ticks)),
                        top.priority(),
                        (short) Math.min(threads, Short.MAX_VALUE),
                        memory.pss(),
                        memory.vsize(),
                        memory.rss(),
                        memory.peakVsize(),
                        (short) top.processor(),
                        now))
                .map(stats -> new ProcessSample(stats, membership.job(), membership.slurmJob(), top.user(), host));
    }

    private Timeval now() {
        return Timeval.of(clock.instant());
    }
}
