package org.dssflux.codec.records;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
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
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/** Makes values of any supported type by reflection, with extremes and nulls, and compares them. It shares no code with the codec. */
final class RandomValues {
    private static final long[] EDGES = {
        0, 1, -1, 63, 64, -64, -65, 127, 128, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
    };
    private static final double[] REALS = {
        0.0, -0.0, 3e-9, 0.25, Double.NaN, Double.MIN_VALUE, Double.MAX_VALUE, Float.MAX_VALUE, Double.NEGATIVE_INFINITY
    };
    private static final String[] PIECES = {
        "a",
        "AAPL",
        " ",
        "\0",
        "é",
        "漢",
        "\uD83D\uDE00",
        "\uD800",
        "\uDC80",
        "\uDCC0",
        "\uDCED\uDCA0",
        "\uDFFF",
        "\uFFFD",
        "x".repeat(70)
    };

    private final Random random;

    RandomValues(long seed) {
        random = new Random(seed);
    }

    <T> T of(Class<T> type) {
        return type.cast(present(type, Map.of(), 0));
    }

    private Object orNull(Type type, Map<Type, Type> bound, int depth) {
        boolean isPrimitive = type instanceof Class<?> plain && plain.isPrimitive();
        return !isPrimitive && (depth > 4 || random.nextInt(8) == 0) ? null : present(type, bound, depth);
    }

    private Object present(Type type, Map<Type, Type> bound, int depth) {
        if (type instanceof TypeVariable) {
            return present(bound.get(type), bound, depth);
        } else if (type instanceof WildcardType wildcard) {
            return present(wildcard.getUpperBounds()[0], bound, depth);
        }
        Class<?> raw = (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
        Type[] arguments = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : new Type[0];
        Object simple = simple(MethodType.methodType(raw).wrap().returnType());
        int size = depth > 3 ? 0 : random.nextInt(4);
        Supplier<Object> first = () -> orNull(arguments[0], bound, depth + 1);
        if (simple != null) {
            return simple;
        } else if (raw.isEnum()) {
            return pick(raw.getEnumConstants());
        } else if (raw.isArray()) {
            Object array = Array.newInstance(raw.componentType(), size);
            IntStream.range(0, size).forEach(i -> Array.set(array, i, orNull(raw.componentType(), bound, depth + 1)));
            return array;
        } else if (raw == Optional.class) {
            return Optional.ofNullable(first.get());
        } else if (raw == List.class) {
            return Stream.generate(first).limit(size).toList();
        } else if (raw == Set.class) {
            return Stream.generate(first).limit(size).collect(Collectors.toCollection(LinkedHashSet::new));
        } else if (Map.class.isAssignableFrom(raw)) {
            Map<Object, Object> map = new LinkedHashMap<>();
            IntStream.range(0, size).forEach(i -> map.put(first.get(), orNull(arguments[1], bound, depth + 1)));
            return map;
        }
        Class<?> chosen = raw.isSealed() ? pick(raw.getPermittedSubclasses()) : raw;
        return chosen.isRecord() ? record(chosen, arguments, depth) : present(chosen, bound, depth);
    }

    private Object record(Class<?> type, Type[] arguments, int depth) {
        Map<Type, Type> bound = new HashMap<>();
        IntStream.range(0, arguments.length).forEach(i -> bound.put(type.getTypeParameters()[i], arguments[i]));
        Object[] parts = Stream.of(type.getRecordComponents())
                .map(part -> orNull(part.getGenericType(), bound, depth + 1))
                .toArray();
        try {
            Constructor<?> canonical = type.getDeclaredConstructors()[0];
            canonical.setAccessible(true);
            return canonical.newInstance(parts);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName(), e);
        }
    }

    private Object simple(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "Boolean" -> random.nextBoolean();
            case "Byte" -> (byte) number();
            case "Short" -> (short) number();
            case "Character" -> (char) number();
            case "Integer" -> (int) number();
            case "Long" -> number();
            case "Float" -> (float) real();
            case "Double" -> real();
            case "String" -> text();
            case "UUID" -> new UUID(number(), number());
            case "BigInteger" -> whole();
            case "BigDecimal" -> new BigDecimal(whole(), pick(0, 2, -3, 100_000, -100_000));
            case "Instant" ->
                pick(Instant.MIN, Instant.MAX, Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000)));
            case "Duration" -> Duration.ofSeconds(number(), random.nextInt(1_000_000_000));
            case "LocalDate" -> local().toLocalDate();
            case "LocalTime" -> local().toLocalTime();
            case "LocalDateTime" -> local();
            case "ZoneOffset" -> offset();
            case "ZoneId" -> zone();
            case "OffsetTime" -> OffsetTime.of(local().toLocalTime(), offset());
            case "OffsetDateTime" -> OffsetDateTime.of(local(), offset());
            case "ZonedDateTime" ->
                pick(
                        ZonedDateTime.of(local(), zone()),
                        ZonedDateTime.of(2024, 10, 27, 2, 30, 0, 0, ZoneId.of("Europe/Paris"))
                                .withLaterOffsetAtOverlap());
            case "Period" -> Period.of((int) number(), (int) number(), (int) number());
            case "Year" -> Year.from(local());
            case "YearMonth" -> YearMonth.from(local());
            case "MonthDay" -> MonthDay.from(local());
            case "Bytes" -> Bytes.copyOf(whole().toByteArray());
            case "ProcessName" -> new ProcessName(number() & 0xFFFF_FFFFL, ProcessName.INVALID);
            case "EnvVar" -> new EnvVar(text(), null, (char) 255);
            case "KeyValue" -> pick(KeyValue.of("n", number()), KeyValue.of("x", real()));
            case "ProcessStats" ->
                new ProcessStats(
                        text(),
                        (int) number(),
                        1,
                        text(),
                        'R',
                        of(Timeval.class),
                        0,
                        (short) 1,
                        (float) real(),
                        0,
                        0,
                        0,
                        (short) 0,
                        Timeval.ZERO);
            case "NodeStats" ->
                new NodeStats(
                        1,
                        2,
                        3,
                        4,
                        5,
                        6,
                        7,
                        8,
                        9,
                        10,
                        (float) real(),
                        of(Timeval.class),
                        List.of(of(NodeStats.Disk.class)),
                        List.of());
            default -> null;
        };
    }

    private long number() {
        return random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextLong() >> random.nextInt(64);
    }

    private double real() {
        return random.nextBoolean() ? REALS[random.nextInt(REALS.length)] : Double.longBitsToDouble(random.nextLong());
    }

    private String text() {
        return Stream.generate(() -> pick(PIECES)).limit(random.nextInt(4)).collect(Collectors.joining());
    }

    private BigInteger whole() {
        return new BigInteger(random.nextInt(200), random).multiply(BigInteger.valueOf(number()));
    }

    private LocalDateTime local() {
        return pick(
                LocalDateTime.MIN,
                LocalDateTime.MAX,
                LocalDateTime.ofEpochSecond(random.nextInt(), random.nextInt(999), ZoneOffset.UTC));
    }

    private ZoneOffset offset() {
        return pick(ZoneOffset.MIN, ZoneOffset.MAX, ZoneOffset.UTC, ZoneOffset.ofTotalSeconds(random.nextInt(5000)));
    }

    private ZoneId zone() {
        return pick(offset(), ZoneId.of("UTC"), ZoneId.of("GMT+01:30"), ZoneId.of("Asia/Kolkata"));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Returns a value as nested lists, which are equal only if the arrays' contents and the collections' orders are too. */
    static Object unfolded(Object value) {
        if (value instanceof Collection<?> elements) {
            return List.of(
                    value instanceof Set,
                    elements.stream().map(RandomValues::unfolded).toList());
        } else if (value instanceof Map<?, ?> map) {
            return List.of(unfolded(map.keySet()), unfolded(new ArrayList<>(map.values())));
        } else if (value instanceof Optional<?> optional) {
            return optional.map(RandomValues::unfolded);
        } else if (value != null && value.getClass().isArray()) {
            return List.of(
                    value.getClass(),
                    IntStream.range(0, Array.getLength(value))
                            .mapToObj(i -> unfolded(Array.get(value, i)))
                            .toList());
        } else if (value instanceof Record) {
            return List.of(
                    value.getClass(),
                    Stream.of(value.getClass().getRecordComponents())
                            .map(part -> unfolded(component(value, part)))
                            .toList());
        }
        return value;
    }

    private static Object component(Object record, RecordComponent part) {
        try {
            part.getAccessor().setAccessible(true);
            return part.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(part.getName(), e);
        }
    }
}
