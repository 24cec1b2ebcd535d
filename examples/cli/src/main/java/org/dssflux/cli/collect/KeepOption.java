package org.dssflux.cli.collect;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.cli.net.RecordOption;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.feed.LogOptions;
import picocli.CommandLine.Option;

/** {@code --keep}. */
final class KeepOption {
    private static final Pattern AMOUNT = Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,6})?) ?([A-Za-z]+)");
    private static final Pattern SIZE = Pattern.compile("([kmgt])(b|ib)?");
    private static final Map<String, Long> SECONDS = Map.of(
            "s", 1L, "min", 60L, "h", 3600L, "hour", 3600L, "d", 86_400L, "day", 86_400L, "w", 604_800L, "week",
            604_800L);

    @Option(
            names = "--keep",
            paramLabel = "SIZE|AGE",
            description = "Delete a directory's oldest reports beyond a size, such as 200G, or an age, such as 12h or"
                    + " 30d. Give it twice for both. Default: delete nothing.")
    List<String> limits = new ArrayList<>();

    LogOptions limitsOf(RecordOption record) {
        if (!limits.isEmpty() && !(record.isGiven() && record.isDirectory())) {
            throw Failure.usage(
                    "--keep deletes whole segments, so it needs --record with a directory; end a new one in /");
        }
        LogOptions options = LogOptions.defaults();
        for (String limit : limits) {
            options = with(options, limit);
        }
        return options;
    }

    private static LogOptions with(LogOptions options, String limit) {
        Matcher parts = AMOUNT.matcher(limit.strip());
        if (!parts.matches()) {
            throw notALimit(limit);
        }
        if (parts.group(2).equals("m")) {
            throw Failure.usage("--keep " + limit + " is ambiguous; write min for minutes, or M for mebibytes");
        }
        String unit = parts.group(2).toLowerCase(Locale.ROOT);
        Long seconds = SECONDS.get(unit.replaceFirst("(?<=...)s$", ""));
        Matcher size = SIZE.matcher(unit);
        if (seconds != null) {
            return options.withMaxAge(Duration.ofSeconds(scaled(parts, BigDecimal.valueOf(seconds))));
        } else if (size.matches()) {
            BigDecimal kilo = BigDecimal.valueOf("b".equals(size.group(2)) ? 1000 : 1024);
            return options.withMaxBytes(scaled(parts, kilo.pow("kmgt".indexOf(size.group(1)) + 1)));
        }
        throw notALimit(limit);
    }

    private static long scaled(Matcher parts, BigDecimal unit) {
        long amount = new BigDecimal(parts.group(1))
                .multiply(unit)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
        if (amount == 0) {
            throw Failure.usage("--keep " + parts.group() + " would keep nothing");
        }
        return amount;
    }

    private static Failure notALimit(String limit) {
        return Failure.usage("--keep " + limit + " is neither a size in K, M, G or T, nor an age in s, min, h, d or w");
    }
}
