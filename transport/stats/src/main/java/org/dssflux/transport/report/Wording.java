package org.dssflux.transport.report;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Writes figures as the findings do, for text that goes with them. */
public final class Wording {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
    private static final int MOST_NAMED = 6;

    private Wording() {}

    /** Returns a size such as "412 MiB" or "1.5 GiB". */
    public static String size(double bytes) {
        double value = bytes / 1024;
        int unit = 0;
        while (value >= 1023.5 && unit < UNITS.size() - 1) {
            value /= 1024;
            unit++;
        }
        return String.format(Locale.ROOT, value > 0 && value < 99.95 ? "%.1f %s" : "%.0f %s", value, UNITS.get(unit));
    }

    /** Returns a time such as "4.5 s", "12 min 5 s" or "30 h 2 min". */
    public static String time(Duration time) {
        if (time.toSeconds() < 60) {
            return String.format(Locale.ROOT, time.toSeconds() < 10 ? "%.1f s" : "%.0f s", time.toMillis() / 1e3);
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min" + (time.toSecondsPart() == 0 ? "" : " " + time.toSecondsPart() + " s")
                : time.toHours() + " h" + (time.toMinutesPart() == 0 ? "" : " " + time.toMinutesPart() + " min");
    }

    /** Returns a share, or a number of busy CPUs, as in "98%". */
    public static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    /** Returns "1 rank" or "10,000 ranks". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Returns "a", "a and b" or "a, b and c"; of many, the first few and how many more there are. */
    public static String list(Collection<String> names) {
        List<String> named = names.stream().limit(MOST_NAMED).toList();
        return list(named, names.size() - named.size());
    }

    static String list(List<String> named, int more) {
        if (more > 0) {
            return String.format(Locale.ROOT, "%s and %,d more", String.join(", ", named), more);
        }
        int last = named.size() - 1;
        return last <= 0
                ? String.join("", named)
                : String.join(", ", named.subList(0, last)) + " and " + named.get(last);
    }
}
