package org.dssflux.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.math.MathContext;

/** One comparison. {@code ratio} is our speed over the peer's, so higher is better. */
record Comparison(String workload, String peer, double ratio, double ours, double theirs, String unit) {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final String COLUMNS = "%-34s %-18s %12s %12s %-6s %7s%n";

    static void printHeading() {
        System.err.printf(
                "Java %s%n" + COLUMNS, Runtime.version(), "workload", "peer", "ours", "theirs", "unit", "ratio");
    }

    void print() {
        System.err.printf(COLUMNS, workload, peer, shown(ours), shown(theirs), unit, shown(ratio));
        System.out.println(
                JSON.valueToTree(new Comparison(workload, peer, rounded(ratio), rounded(ours), rounded(theirs), unit)));
    }

    static String shown(double figure) {
        return new BigDecimal(figure, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    private static double rounded(double figure) {
        return new BigDecimal(figure, new MathContext(4)).doubleValue();
    }
}
