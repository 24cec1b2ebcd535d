package org.dssflux.cli.ranks;

import java.util.List;
import java.util.Locale;
import org.dssflux.transport.proc.HostSample;

/**
 * What one table shows.
 *
 * @param heading a line about where the rows come from
 * @param rows the ranks, in any order
 */
public record RankSnapshot(String heading, List<Row> rows) {
    /** Sums up the load and memory of some hosts, for a heading. */
    public static String describeHosts(List<HostSample> hosts) {
        double load = hosts.stream().mapToDouble(HostSample::load1).sum();
        double used =
                hosts.stream().mapToDouble(host -> host.memory().usedBytes()).sum();
        double total =
                hosts.stream().mapToDouble(host -> host.memory().totalBytes()).sum();
        return String.format(Locale.ROOT, "load %.2f, %.1f of %.1f GiB in use", load, used / 0x1p30, total / 0x1p30);
    }

    /** Returns a number with its noun, such as "1 rank" or "4 ranks". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
