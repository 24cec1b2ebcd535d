package org.dssflux.cli.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.report.Finding;
import org.dssflux.transport.report.JobReport;
import org.dssflux.transport.report.JobSummary;
import org.dssflux.transport.report.RankUsage;
import org.jspecify.annotations.Nullable;

/** A row for each rank, as JSON lines or as CSV. */
final class RankRows {
    /** Where a spreadsheet would see a formula start, quoted or not. In some locales it splits cells at semicolons. */
    private static final Pattern FORMULA = Pattern.compile("(?:^|(?<=;))(?=[\\h\"]*+[-=+@])");

    private static final List<Field> FIELDS = List.of(
            new Field("job", row -> row.job().equals(JobSummary.NO_JOB) ? "" : row.job()),
            of("step", rank -> rank.step().name()),
            of("user", rank -> rank.step().user()),
            of("rank", RankUsage::rank),
            of("host", RankUsage::host),
            of("pid", RankUsage::pid),
            of("command", RankUsage::command),
            of("first_seen", rank -> rank.first().toString()),
            of("last_seen", rank -> rank.last().toString()),
            of("ended", RankUsage::ended),
            of("samples", RankUsage::samples),
            of("cpu_seconds", rank -> BigDecimal.valueOf(rank.cpuTime().toMillis(), 3)),
            of(
                    "busy_cpus",
                    rank -> rank.busyCpus().isPresent()
                            ? rounded(rank.busyCpus().getAsDouble())
                            : null),
            of(
                    "allowed_cpus",
                    rank -> rank.cpus().count() == 0 ? null : rank.cpus().count()),
            of("peak_rss_bytes", RankUsage::peakRssBytes),
            of("last_rss_bytes", RankUsage::lastRssBytes),
            of("read_bytes", RankUsage::readBytes),
            of("written_bytes", RankUsage::writtenBytes),
            new Field("findings", Row::findings));

    private RankRows() {}

    static void writeJson(Iterable<JobReport> reports, OutputStream target) throws IOException {
        ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
        try (JsonGenerator out = JsonOutput.to(target)) {
            for (JobReport report : reports) {
                for (Row row : rows(report)) {
                    mapper.writeValue(out, row.values(value -> value));
                    out.writeRaw('\n');
                }
            }
        }
    }

    static void writeCsv(Iterable<JobReport> reports, OutputStream target) throws IOException {
        CsvSchema.Builder schema = CsvSchema.builder().setUseHeader(true);
        FIELDS.forEach(field -> schema.addColumn(field.name()));
        CsvMapper mapper = CsvMapper.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .build();
        try (SequenceWriter out = mapper.writer(schema.build()).writeValues(target)) {
            for (JobReport report : reports) {
                for (Row row : rows(report)) {
                    out.write(row.values(RankRows::forSpreadsheet));
                }
            }
        }
    }

    private static Object forSpreadsheet(Object value) {
        return value instanceof String name
                ? FORMULA.matcher(Text.printable(name)).replaceAll("'")
                : value;
    }

    /** Returns the kinds of finding that concern each rank that has any, in lower case. */
    static Map<RankUsage, List<String>> findingsByRank(JobReport report) {
        Map<RankUsage, List<String>> kinds = new HashMap<>();
        for (Finding finding : report.findings()) {
            String kind = finding.kind().name().toLowerCase(Locale.ROOT);
            finding.ranks()
                    .forEach(rank -> kinds.computeIfAbsent(rank, any -> new ArrayList<>())
                            .add(kind));
        }
        return kinds;
    }

    private static List<Row> rows(JobReport report) {
        Map<RankUsage, List<String>> findings = findingsByRank(report);
        return report.ranks().stream()
                .map(rank -> new Row(report.summary().id(), rank, findings.getOrDefault(rank, List.of())))
                .toList();
    }

    private static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_UP);
    }

    private static Field of(String name, Function<RankUsage, @Nullable Object> value) {
        return new Field(name, row -> value.apply(row.rank()));
    }

    private record Field(String name, Function<Row, @Nullable Object> value) {}

    private record Row(String job, RankUsage rank, List<String> findings) {
        Map<String, @Nullable Object> values(Function<Object, Object> guard) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            for (Field field : FIELDS) {
                Object value = field.value().apply(this);
                values.put(field.name(), value == null ? null : guard.apply(value));
            }
            return values;
        }
    }
}
