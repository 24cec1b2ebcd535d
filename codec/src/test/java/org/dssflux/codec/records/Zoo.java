package org.dssflux.codec.records;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;

/** Records with a component of every supported type. */
final class Zoo {
    private Zoo() {}

    enum Side {
        BUY,
        SELL {
            @Override
            public String toString() {
                return "a constant with a body";
            }
        }
    }

    record Trade(long id, String symbol, double price, int quantity, Side side, Instant time) {}

    record Line(String sku, int quantity, double price) {}

    record Order(UUID id, String customer, List<Line> lines, Map<String, String> tags) {}

    record Plain(boolean on, byte b, short s, char c, int i, long l, float f, double d, String text) {}

    record Boxes(Boolean on, Byte b, Short s, Character c, Integer i, Long l, Float f, Double d) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Rows(
            boolean[] on,
            byte[] b,
            short[] s,
            char[] c,
            int[] i,
            long[] l,
            float[] f,
            double[] d,
            String[] texts,
            int[][] grid,
            Line[] lines) {}

    record Times(
            Instant instant,
            Duration duration,
            LocalDate date,
            LocalTime time,
            LocalDateTime dateTime,
            ZoneOffset offset,
            ZoneId zone,
            OffsetTime offsetTime,
            OffsetDateTime offsetDateTime,
            ZonedDateTime zoned,
            Period period,
            Year year,
            YearMonth yearMonth,
            MonthDay monthDay,
            DayOfWeek day,
            Month month) {}

    record Big(UUID id, BigInteger whole, BigDecimal decimal) {}

    record Ours(
            Bytes bytes,
            Timeval time,
            ProcessName name,
            EnvVar variable,
            KeyValue pair,
            ProcessStats process,
            NodeStats node,
            Nothing nothing) {}

    record Holders(
            List<Integer> list,
            Set<String> set,
            Map<Side, List<Long>> map,
            Optional<Line> line,
            Optional<Optional<String>> twice,
            Set<Line> lines,
            HashMap<Line, Set<Side>> keyed,
            List<? extends Line> bounded) {}

    record Box<T>(T value, List<T> more) {}

    sealed interface Result<T> {
        record Ok<V>(V value) implements Result<V> {}

        record Failed<V>(String why) implements Result<V> {}
    }

    record Generics(Box<String> text, Box<Box<Instant>> times, Result<Line> result) {}

    sealed interface Expr {
        record Constant(double value) implements Expr {}

        record Nil() implements Expr {}

        enum Builtin implements Expr {
            PI,
            E
        }

        sealed interface Compound extends Expr {}

        record Sum(List<Expr> terms) implements Compound {}

        record Power(Expr base, Expr exponent) implements Compound {}
    }

    record Tree(String name, List<Tree> children, Optional<Tree> twin, Tree next) {}

    record Empty() {}

    private record Secret(int pin, Empty nothing, List<Empty> nothings) {}

    record Wide(
            int a0,
            int a1,
            int a2,
            int a3,
            int a4,
            int a5,
            int a6,
            int a7,
            int a8,
            int a9,
            long b0,
            long b1,
            long b2,
            long b3,
            long b4,
            long b5,
            long b6,
            long b7,
            long b8,
            long b9,
            String c0,
            String c1,
            String c2,
            String c3,
            String c4,
            String c5,
            String c6,
            String c7,
            String c8,
            String c9,
            char d0,
            double d1,
            Side d2,
            Instant d3,
            Line d4) {}

    static final List<Class<?>> ALL = List.of(
            Trade.class,
            Order.class,
            Plain.class,
            Boxes.class,
            Rows.class,
            Times.class,
            Big.class,
            Ours.class,
            Holders.class,
            Generics.class,
            Expr.class,
            Tree.class,
            Empty.class,
            Secret.class,
            Wide.class,
            String.class,
            Long.class,
            Side.class,
            Instant.class,
            double[].class);
}
