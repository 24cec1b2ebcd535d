package org.dssflux.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Runs one suite. */
public final class Main {
    private Main() {}

    /** Takes the arguments of the {@code run} script. */
    public static void main(String[] arguments) throws Exception {
        List<String> rest = List.of(arguments).subList(1, arguments.length);
        switch (arguments[0]) {
            case "jmh" -> RecordBenchmark.runBesideC();
            case "cluster" ->
                ClusterBenchmark.run(
                        Pattern.compile(rest.isEmpty() ? "" : rest.get(0)).asPredicate());
            case "report" ->
                ResultsPage.write(
                        Path.of(rest.get(0)),
                        rest.stream().skip(1).map(Path::of).toList());
            default -> {
                List<Match> matches = Suites.named(arguments[0]);
                if (matches.isEmpty()) {
                    System.err.println(
                            "run: there is no suite " + arguments[0] + "; run without arguments for the list");
                    System.exit(2);
                }
                Pattern selected = Pattern.compile(rest.isEmpty() ? "" : rest.get(0));
                Comparison.printHeading();
                for (Match match : matches) {
                    if (match.workloads().stream().anyMatch(selected.asPredicate())) {
                        match.play(Integer.getInteger("forks", 3)).forEach(Comparison::print);
                    }
                }
            }
        }
    }
}
