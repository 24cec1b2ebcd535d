package org.dssflux.cli.orte;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.json.Scalars;
import org.dssflux.cli.net.Remote;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.Contact;
import org.dssflux.transport.orte.Job;
import org.dssflux.transport.orte.LocalJobs;
import org.dssflux.transport.orte.Mpirun;
import org.dssflux.transport.orte.OrteClient;
import org.dssflux.transport.orte.OrteException;
import org.dssflux.transport.orte.Rank;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Flux;

/** {@code dss ps}. */
@Command(
        name = "ps",
        description = "List the jobs and ranks of an mpirun (Open MPI 3.0 to 4.1). It only reads.",
        footer = {"  dss ps", "  dss ps job.uri --json      # after mpirun --report-uri job.uri ..."})
public final class PsCommand implements Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "URI",
            description = Remote.URI_HELP + " Default: each of this user's mpiruns on this host.")
    @Nullable
    String uri;

    @Option(names = "--json", description = "Print one object a line for each rank.")
    boolean json;

    @Mixin
    DaemonOptions daemon = new DaemonOptions();

    private boolean printedTable;

    @Override
    public void run(Terminal terminal) {
        OrteClient client = daemon.client();
        List<Contact> contacts =
                uri != null ? List.of(Contact.parse(uri)) : all(LocalJobs.find().map(Contact::of));
        if (contacts.isEmpty()) {
            terminal.note("dss ps: found no mpirun of yours on this host; if there is one, give its URI or its TMPDIR");
        }
        List<String> failures = new ArrayList<>();
        for (Contact contact : contacts) {
            try {
                show(Objects.requireNonNull(client.attach(contact).block()), terminal);
            } catch (DssException failure) {
                boolean silent =
                        failure instanceof OrteException known && known.reason() == OrteException.Reason.SILENT;
                failures.add(
                        daemon.describe(failure) + (silent ? ", unless it is a name server, which has no jobs" : ""));
            }
        }
        // One mpirun that fails hides none of the others.
        if (!failures.isEmpty()) {
            failures.subList(0, failures.size() - 1).forEach(failure -> terminal.note("dss ps: " + failure));
            throw new Failure(failures.get(failures.size() - 1));
        }
    }

    private void show(Mpirun mpirun, Terminal terminal) {
        try {
            List<Rank> ranks = all(mpirun.ranks());
            if (json) {
                ranks.forEach(rank -> terminal.println(jsonLine(rank)));
            } else {
                printTables(mpirun, ranks, terminal);
            }
        } finally {
            Closing.await(mpirun.shutdown(), terminal);
        }
    }

    private static String jsonLine(Rank rank) {
        return JsonOutput.object(out -> {
            out.writeNumberField("jobid", rank.name().jobid());
            out.writeNumberField("rank", rank.name().vpid());
            out.writeNumberField("pid", rank.pid());
            Scalars.STRING.writeField(out, "node", rank.host());
            out.writeStringField("state", rank.proc().stateName());
        });
    }

    private void printTables(Mpirun mpirun, List<Rank> ranks, Terminal terminal) {
        String launcher = all(mpirun.daemons()).stream()
                .findFirst()
                .map(first -> ", mpirun " + first.pid() + " on " + first.host())
                .orElse("");
        List<Job> jobs = all(mpirun.jobs().filter(job -> !job.isDaemons()));
        if (jobs.isEmpty()) {
            terminal.note("dss ps: " + mpirun.name() + launcher + ", has no job yet");
        }
        for (Job job : jobs) {
            String programs = job.apps().stream()
                    .map(app -> app.processCount() + " x " + String.join(" ", app.arguments()))
                    .collect(Collectors.joining(" : "));
            terminal.println(
                    (printedTable ? "\n" : "") + Text.printable("job " + job.jobid() + launcher + ": " + programs));
            printedTable = true;
            printRanks(
                    ranks.stream()
                            .filter(rank -> rank.name().jobid() == job.jobid())
                            .toList(),
                    terminal);
        }
    }

    private static void printRanks(List<Rank> ranks, Terminal terminal) {
        String row = "%6s %8s  %-8s  %s";
        terminal.println(row.formatted("RANK", "PID", "STATE", "HOST"));
        for (Rank rank : ranks) {
            terminal.println(row.formatted(
                    rank.name().vpid(), rank.pid(), rank.proc().stateName(), Text.printable(rank.host())));
        }
    }

    private static <T> List<T> all(Flux<T> values) {
        return Objects.requireNonNull(values.collectList().block());
    }
}
