package org.dssflux.cli.report;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's value as a date, a time of day, both, or an age. Without an offset, it is local time. */
final class Moment implements ITypeConverter<Instant> {
    private static final Pattern AGE = Pattern.compile("([0-9]{1,9}) ?(s|m|min|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "min", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);
    private static final DateTimeFormatter FORM = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[uuuu-MM-dd['T'][' ']][H:mm[:ss")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .optionalEnd()
            .appendPattern("[' '][XXX][XX]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    @Override
    public Instant convert(String typed) {
        String text = typed.strip();
        Matcher age = AGE.matcher(text);
        if (age.matches()) {
            return Instant.now().minus(Duration.of(Long.parseLong(age.group(1)), UNITS.get(age.group(2))));
        }
        try {
            TemporalAccessor parts = FORM.parse(text);
            LocalDate date = parts.query(TemporalQueries.localDate());
            LocalTime time = parts.query(TemporalQueries.localTime());
            if (date == null && time == null) {
                throw notATime(typed);
            }
            ZoneId zone = Objects.requireNonNullElse(parts.query(TemporalQueries.zone()), ZoneId.systemDefault());
            return Objects.requireNonNullElse(date, LocalDate.now(zone))
                    .atTime(Objects.requireNonNullElse(time, LocalTime.MIDNIGHT))
                    .atZone(zone)
                    .toInstant();
        } catch (DateTimeException e) {
            throw notATime(typed);
        }
    }

    private static TypeConversionException notATime(String text) {
        return new TypeConversionException("'" + text
                + "' is not a time such as 2026-03-01, '2026-03-01 14:30' or 14:30, or an age such as 90m, 2h or 7d");
    }
}
