package org.dssflux.codec.form;

import static org.dssflux.codec.form.Scalar.INT16;
import static org.dssflux.codec.form.Scalar.INT32;
import static org.dssflux.codec.form.Scalar.INT64;
import static org.dssflux.codec.form.Scalar.INT8;
import static org.dssflux.codec.form.Scalar.UINT16;
import static org.dssflux.codec.form.Scalar.UINT64;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dssflux.codec.bridge.Once;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.Timeval;
import org.jspecify.annotations.Nullable;

/** The types that schemas know by a word. Each is described here once, in scalars, and so works in every encoding. */
final class KnownForms {
    /** The most digits of a big number, and the most places by which a scale may move its point. */
    static final int MAX_DIGITS = 100_000;

    private static final int MAX_BITS = (int) Math.ceil(MAX_DIGITS * Math.log(10) / Math.log(2));

    /** {@code form} gives a new form for each use, since each has state of its own. {@code parser} reads a declared default. */
    record Known(String word, Class<?> type, Supplier<Form> form, Function<String, ?> parser) {}

    private record Span(long seconds, int nanos) {}

    private record TwoLongs(long first, long second) {}

    private record WithOffset(long local, int offset) {}

    private record Stamp(long day, long nano, int offset) {}

    private record Zoned(long day, long nano, int offset, String zone) {}

    private record Calendar(int years, int months, int days) {}

    private record TwoInts(int first, int second) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Scaled(byte[] unscaled, int scale) {}

    private static final List<Known> ALL = List.of(
            scalar("char", Character.class, KnownForms::oneChar, UINT16, (Integer code) -> (char) (int) code, letter ->
                    (int) letter),
            parts(
                    "uuid",
                    UUID.class,
                    UUID::fromString,
                    TwoLongs.class,
                    bits -> new UUID(bits.first, bits.second),
                    id -> new TwoLongs(id.getMostSignificantBits(), id.getLeastSignificantBits()),
                    UINT64),
            parts(
                    "instant",
                    Instant.class,
                    Instant::parse,
                    Span.class,
                    span -> Instant.ofEpochSecond(span.seconds, span.nanos),
                    time -> new Span(time.getEpochSecond(), time.getNano())),
            parts(
                    "duration",
                    Duration.class,
                    Duration::parse,
                    Span.class,
                    span -> Duration.ofSeconds(span.seconds, span.nanos),
                    time -> new Span(time.toSeconds(), time.toNanosPart())),
            parts(
                    "timeval",
                    Timeval.class,
                    text -> Timeval.of(Duration.parse(text)),
                    TwoLongs.class,
                    time -> new Timeval(time.first, time.second),
                    time -> new TwoLongs(time.seconds(), time.microseconds())),
            scalar("date", LocalDate.class, LocalDate::parse, INT64, LocalDate::ofEpochDay, LocalDate::toEpochDay),
            scalar("time", LocalTime.class, LocalTime::parse, INT64, LocalTime::ofNanoOfDay, LocalTime::toNanoOfDay),
            parts(
                    "date_time",
                    LocalDateTime.class,
                    LocalDateTime::parse,
                    TwoLongs.class,
                    time -> local(time.first, time.second),
                    time -> new TwoLongs(
                            time.toLocalDate().toEpochDay(), time.toLocalTime().toNanoOfDay())),
            scalar(
                    "offset",
                    ZoneOffset.class,
                    ZoneOffset::of,
                    INT32,
                    ZoneOffset::ofTotalSeconds,
                    ZoneOffset::getTotalSeconds),
            scalar("zone", ZoneId.class, ZoneId::of, Scalar.STRING, (String id) -> ZoneId.of(id), ZoneId::getId),
            parts(
                    "offset_time",
                    OffsetTime.class,
                    OffsetTime::parse,
                    WithOffset.class,
                    time -> OffsetTime.of(LocalTime.ofNanoOfDay(time.local), ZoneOffset.ofTotalSeconds(time.offset)),
                    time -> new WithOffset(
                            time.toLocalTime().toNanoOfDay(), time.getOffset().getTotalSeconds())),
            parts(
                    "offset_date_time",
                    OffsetDateTime.class,
                    OffsetDateTime::parse,
                    Stamp.class,
                    time -> OffsetDateTime.of(local(time.day, time.nano), ZoneOffset.ofTotalSeconds(time.offset)),
                    time -> new Stamp(
                            time.toLocalDate().toEpochDay(),
                            time.toLocalTime().toNanoOfDay(),
                            time.getOffset().getTotalSeconds())),
            // If the reader has other rules for the zone, the instant is what stays.
            parts(
                    "zoned_date_time",
                    ZonedDateTime.class,
                    ZonedDateTime::parse,
                    Zoned.class,
                    time -> ZonedDateTime.ofInstant(
                            local(time.day, time.nano), ZoneOffset.ofTotalSeconds(time.offset), ZoneId.of(time.zone)),
                    time -> new Zoned(
                            time.toLocalDate().toEpochDay(),
                            time.toLocalTime().toNanoOfDay(),
                            time.getOffset().getTotalSeconds(),
                            time.getZone().getId())),
            parts(
                    "period",
                    Period.class,
                    Period::parse,
                    Calendar.class,
                    span -> Period.of(span.years, span.months, span.days),
                    span -> new Calendar(span.getYears(), span.getMonths(), span.getDays())),
            scalar("year", Year.class, Year::parse, INT32, Year::of, Year::getValue),
            parts(
                    "year_month",
                    YearMonth.class,
                    YearMonth::parse,
                    TwoInts.class,
                    date -> YearMonth.of(date.first, date.second),
                    date -> new TwoInts(date.getYear(), date.getMonthValue())),
            parts(
                    "month_day",
                    MonthDay.class,
                    MonthDay::parse,
                    TwoInts.class,
                    date -> MonthDay.of(date.first, date.second),
                    date -> new TwoInts(date.getMonthValue(), date.getDayOfMonth())),
            array("big_integer", BigInteger.class, BigInteger::new, INT8, KnownForms::bigInteger, KnownForms::bytesOf),
            parts(
                    "big_decimal",
                    BigDecimal.class,
                    BigDecimal::new,
                    Scaled.class,
                    number -> new BigDecimal(bigInteger(number.unscaled), checkedScale(number.scale)),
                    number -> new Scaled(bytesOf(number.unscaledValue()), checkedScale(number.scale()))),
            array("bytes", Bytes.class, Bytes::fromHex, INT8, (byte[] bytes) -> Bytes.copyOf(bytes), Bytes::toArray),
            array("chars", char[].class, KnownForms::noText, INT16, KnownForms::chars, KnownForms::shorts),
            array("bools", boolean[].class, KnownForms::noText, INT8, KnownForms::bools, KnownForms::flags));

    private KnownForms() {}

    static Optional<Known> of(Class<?> type) {
        return ALL.stream().filter(known -> known.type() == type).findFirst();
    }

    static Optional<Known> called(String word) {
        return ALL.stream().filter(known -> known.word().equals(word)).findFirst();
    }

    /** Returns how a writer's whole numbers become the big numbers called {@code word}, if they are such. */
    static @Nullable UnaryOperator<@Nullable Object> widening(Form writer, String word) {
        boolean isWhole = writer instanceof Form.Leaf leaf
                ? INT64.holds(leaf.scalar())
                : writer instanceof Form.Converted big && big.word().equals("big_integer");
        if (!isWhole || !word.startsWith("big_")) {
            return null;
        }
        return number -> {
            BigInteger whole = number instanceof BigInteger big
                    ? big
                    : BigInteger.valueOf(((Number) Objects.requireNonNull(number)).longValue());
            return word.equals("big_integer") ? whole : new BigDecimal(whole);
        };
    }

    private static <T, W> Known scalar(
            String word,
            Class<T> type,
            Function<String, T> parser,
            Scalar wire,
            Function<W, T> read,
            Function<T, W> write) {
        return new Known(
                word,
                type,
                () -> Form.Converted.of(new Form.Leaf(wire), read, write).called(word),
                parser);
    }

    private static <T, W> Known array(
            String word,
            Class<T> type,
            Function<String, T> parser,
            Scalar element,
            Function<W, T> read,
            Function<T, W> write) {
        return new Known(
                word,
                type,
                () -> Form.Converted.of(new Form.Numbers(element), read, write).called(word),
                parser);
    }

    /** The components of {@code wire} are the parts, each as the scalar for its Java type, or else as {@code all}. */
    private static <T, W extends Record> Known parts(
            String word,
            Class<T> type,
            Function<String, T> parser,
            Class<W> wire,
            Function<W, T> read,
            Function<T, W> write,
            Scalar... all) {
        // Found once, since a peer's schema may have the word thousands of times.
        Once<Product> model = new Once<>(() -> modelOf(word, wire, all));
        Supplier<Form> form = () ->
                Form.Converted.of(model.get().withNewLeaves(), read, write).called(word);
        return new Known(word, type, form, parser);
    }

    private static Product modelOf(String word, Class<? extends Record> wire, Scalar[] all) {
        RecordAccess access = RecordAccess.of(wire, MethodHandles.lookup());
        List<Product.Member> members = new ArrayList<>();
        for (RecordComponent part : wire.getRecordComponents()) {
            Form leaf =
                    all.length > 0 ? new Form.Leaf(all[0]) : Objects.requireNonNull(Primitives.formOf(part.getType()));
            members.add(new Product.Member(Label.of(part.getName(), part), leaf, access.getter(part), null));
        }
        Product product = new Product(word, false);
        product.define(members, access.constructor());
        return product;
    }

    private static LocalDateTime local(long day, long nano) {
        return LocalDateTime.of(LocalDate.ofEpochDay(day), LocalTime.ofNanoOfDay(nano));
    }

    private static BigInteger bigInteger(byte[] bytes) {
        checkBits(8L * bytes.length - 8);
        return new BigInteger(bytes);
    }

    private static byte[] bytesOf(BigInteger number) {
        checkBits(number.bitLength());
        return number.toByteArray();
    }

    private static void checkBits(long bits) {
        if (bits > MAX_BITS) {
            throw BadValue.limit("a number of at most " + MAX_DIGITS + " digits", "a longer one");
        }
    }

    private static int checkedScale(int scale) {
        if (scale < -MAX_DIGITS || scale > MAX_DIGITS) {
            throw BadValue.limit("a scale of at most " + MAX_DIGITS + " digits", Integer.toString(scale));
        }
        return scale;
    }

    private static Character oneChar(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("expected one character");
        }
        return text.charAt(0);
    }

    @SuppressWarnings({"TypeParameterUnusedInFormals", "DoNotCallSuggester"})
    private static <T> T noText(String text) {
        throw new IllegalArgumentException("an array has no text");
    }

    private static char[] chars(short[] codes) {
        char[] chars = new char[codes.length];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) codes[i];
        }
        return chars;
    }

    private static short[] shorts(char[] chars) {
        short[] codes = new short[chars.length];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = (short) chars[i];
        }
        return codes;
    }

    private static boolean[] bools(byte[] flags) {
        boolean[] bools = new boolean[flags.length];
        for (int i = 0; i < bools.length; i++) {
            bools[i] = flags[i] != 0;
        }
        return bools;
    }

    private static byte[] flags(boolean[] bools) {
        byte[] flags = new byte[bools.length];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = (byte) (bools[i] ? 1 : 0);
        }
        return flags;
    }
}
