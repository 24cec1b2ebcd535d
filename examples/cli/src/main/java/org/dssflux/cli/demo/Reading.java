package org.dssflux.cli.demo;

import java.util.Locale;

/** The state of both ends at one moment, and its line of the demo's table. Sizes are resident MiB, or 0 if unknown. */
record Reading(double seconds, boolean running, long sent, long received, double senderMib, double receiverMib) {
    private static final String FORMAT = "%6s  %-8s %11s %11s %9s %10s %8s %8s";

    static final String TITLES = String.format(FORMAT, "", "", "", "", "", "PSTATs", "sender", "receiver") + "\n"
            + String.format(FORMAT, "time", "receiver", "sent", "received", "in flight", "sent/s", "MiB", "MiB");

    String line(Reading earlier) {
        long rate = Math.round((sent - earlier.sent) / (seconds - earlier.seconds));
        return String.format(
                FORMAT,
                oneDecimal(seconds) + " s",
                running ? "running" : "STOPPED",
                grouped(sent),
                grouped(received),
                grouped(sent - received),
                grouped(rate),
                size(senderMib),
                size(receiverMib));
    }

    private static String size(double mib) {
        return mib > 0 ? oneDecimal(mib) : "-";
    }

    static String grouped(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String oneDecimal(double number) {
        return String.format(Locale.ROOT, "%.1f", number);
    }
}
