package org.dssflux.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.report.DataGap;
import org.dssflux.transport.report.Finding;
import org.dssflux.transport.report.JobReport;
import org.dssflux.transport.report.JobTimeline;
import org.dssflux.transport.report.RankUsage;

/** One job as a page that needs no other file. Names enter it only as JSON, which its script shows as text. */
final class ReportPage {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";
    private static final Pattern SLOT = Pattern.compile("/\\*\\{([^}]+)}\\*/");
    private static final double MIB = 1024 * 1024;

    private ReportPage() {}

    static String of(JobReport report) {
        // In a script element, only "<" can start something that is not script.
        String data = JsonOutput.object(out -> writeData(report, out)).replace("<", "\\u003c");
        return SLOT.matcher(resource("page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(
                        slot.group(1).equals("data")
                                ? data
                                : resource(slot.group(1).replace("uplot/", UPLOT))));
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(ReportPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeData(JobReport report, JsonGenerator out) throws IOException {
        out.writeStringField("title", Text.printable(JobFacts.title(report)));
        out.writeObjectFieldStart("figures");
        for (Map.Entry<String, String> figure : JobFacts.figures(report).entrySet()) {
            out.writeStringField(figure.getKey(), Text.printable(figure.getValue()));
        }
        out.writeEndObject();
        out.writeArrayFieldStart("findings");
        for (Finding finding : report.findings()) {
            writeTexts(List.of(finding.kind().name().toLowerCase(Locale.ROOT), finding.text()), out);
        }
        out.writeEndArray();
        out.writeStringField("nothingFound", JobFacts.nothingFound(report));
        out.writeFieldName("gapNotes");
        writeTexts(JobFacts.gaps(report), out);
        writeTime(report, out);
        writeRanks(report, out);

        JobTimeline timeline = report.timeline();
        int ranks = report.ranks().size();
        out.writeFieldName("cpu");
        new PageChart(timeline, ranks, (rank, period) -> 100 * timeline.busyCpus(rank, period)).write(out);
        out.writeFieldName("memory");
        new PageChart(timeline, ranks, (rank, period) -> timeline.rssBytes(rank, period) / MIB).write(out);
    }

    /** Times are seconds since the job's first sample. */
    private static void writeTime(JobReport report, JsonGenerator out) throws IOException {
        Instant zero = report.summary().first();
        out.writeNumberField(
                "start", seconds(Duration.between(zero, report.timeline().start())));
        out.writeNumberField("period", seconds(report.timeline().period()));
        out.writeNumberField("end", seconds(report.summary().duration()));
        out.writeArrayFieldStart("gaps");
        for (DataGap gap : report.gaps()) {
            double[] span = {seconds(Duration.between(zero, gap.from())), seconds(Duration.between(zero, gap.to()))};
            out.writeArray(span, 0, span.length);
        }
        out.writeEndArray();
    }

    /** Each rank is an array, in the order of the page's columns. */
    private static void writeRanks(JobReport report, JsonGenerator out) throws IOException {
        Map<RankUsage, List<String>> findings = RankRows.findingsByRank(report);
        boolean withStep = JobFacts.hasSeveralSteps(report);
        out.writeArrayFieldStart("ranks");
        for (RankUsage rank : report.ranks()) {
            out.writeStartArray();
            out.writeString(Text.printable(JobFacts.name(rank, withStep)));
            out.writeString(Text.printable(rank.host()));
            out.writeNumber(rank.pid());
            PageChart.writeFigure(100 * rank.busyCpus().orElse(Double.NaN), out);
            out.writeNumber(seconds(rank.cpuTime()));
            PageChart.writeFigure(rank.peakRssBytes() / MIB, out);
            out.writeString(
                    String.join(", ", findings.getOrDefault(rank, List.of())).replace('_', ' '));
            out.writeEndArray();
        }
        out.writeEndArray();
    }

    private static void writeTexts(List<String> texts, JsonGenerator out) throws IOException {
        out.writeArray(texts.stream().map(Text::printable).toArray(String[]::new), 0, texts.size());
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
