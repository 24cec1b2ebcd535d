package org.dssflux.codec.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dssflux.codec.datatype.TypeMap.Copy;
import org.dssflux.codec.datatype.TypeMap.Value;

/** Makes random nested types from all twelve constructors, each as an expression with its type map. */
final class RandomTypes {
    private static final List<Value> VALUES = List.of(
            new Value("char", 1, 1, 1),
            new Value("short", 2, 2, 1),
            new Value("int", 4, 4, 1),
            new Value("float", 4, 4, 1),
            new Value("double", 8, 8, 1),
            new Value("int64_t", 8, 8, 1),
            new Value("long", 8, 4, 1),
            new Value("unsigned_long", 8, 4, 1),
            new Value("wchar", 4, 2, 1),
            new Value("complex", 8, 8, 2),
            new Value("double_complex", 16, 16, 2),
            new Value("long_double", 16, 16, 1),
            new Value("c_long_double_complex", 32, 32, 2));
    private static final int MANY_ENTRIES = 300;

    private final Random random;

    RandomTypes(Random random) {
        this.random = random;
    }

    TypeMap next(int depth) {
        if (depth == 0) {
            return TypeMap.of(VALUES.get(random.nextInt(VALUES.size())));
        }
        TypeMap member = next(depth - 1);
        if (member.entries().size() + member.lowerMarks().size() > MANY_ENTRIES) {
            return member;
        }
        return switch (random.nextInt(14)) {
            case 0 -> contiguous(member);
            case 1 -> vector("vector", member.extent(), random.nextInt(-3, 8), member);
            case 2 -> vector("hvector", 1, random.nextInt(-40, 90), member);
            case 3 -> indexed("indexed", member.extent(), 8, member);
            case 4 -> indexed("hindexed", 1, 60, member);
            case 5 -> indexed("indexed_block", member.extent(), 8, member);
            case 6 -> indexed("hindexed_block", 1, 60, member);
            case 7 -> TypeMap.of(call("dup", member), member.block(1, 0));
            case 8 -> resized(member);
            case 9 -> subarray(member);
            case 10 -> darray(member);
            default -> struct(member, depth);
        };
    }

    private int length() {
        return switch (random.nextInt(16)) {
            case 0 -> 0;
            case 1, 2 -> random.nextInt(5, 12);
            default -> random.nextInt(1, 4);
        };
    }

    private TypeMap contiguous(TypeMap member) {
        int count = length();
        return TypeMap.of(call("contiguous", count, member), member.block(count, 0));
    }

    private TypeMap resized(TypeMap member) {
        long lb = random.nextInt(-16, 16);
        long extent = random.nextBoolean() ? member.size() : random.nextInt(-20, 70);
        return member.resized(call("resized", member, lb, extent), lb, extent);
    }

    private TypeMap vector(String name, long unit, long stride, TypeMap member) {
        int count = length();
        int length = length();
        List<Copy> copies = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            copies.addAll(member.block(length, i * stride * unit));
        }
        return TypeMap.of(call(name, count, length, stride, member), copies);
    }

    private TypeMap indexed(String name, long unit, int reach, TypeMap member) {
        boolean uniform = name.endsWith("_block");
        int count = length();
        int shared = length();
        long[] lengths = numbers(count, i -> uniform ? shared : length());
        long[] displacements = numbers(count, i -> random.nextInt(-reach / 2, reach));
        List<Copy> copies = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            copies.addAll(member.block(lengths[i], displacements[i] * unit));
        }
        return TypeMap.of(call(name, uniform ? shared : lengths, displacements, member), copies);
    }

    /** Most fields touch the one before, which is where fusing can go wrong. */
    private TypeMap struct(TypeMap first, int depth) {
        long[] lengths = numbers(random.nextInt(1, 5), i -> length());
        long[] displacements = new long[lengths.length];
        List<String> members = new ArrayList<>();
        List<Copy> copies = new ArrayList<>();
        long end = 0;
        for (int i = 0; i < lengths.length; i++) {
            TypeMap member = i == 0 ? first : next(random.nextInt(depth));
            displacements[i] = end + (random.nextInt(3) == 0 ? random.nextInt(-12, 20) : 0);
            end = displacements[i] + lengths[i] * member.extent();
            members.add(member.expression());
            copies.addAll(member.block(lengths[i], displacements[i]));
        }
        return TypeMap.of(call("struct", lengths, displacements, members), copies);
    }

    private TypeMap subarray(TypeMap member) {
        long[] sizes = numbers(random.nextInt(1, 4), i -> random.nextInt(1, 6));
        long[] subsizes = numbers(sizes.length, i -> random.nextLong(sizes[i]) + 1);
        long[] starts = numbers(sizes.length, i -> random.nextLong(sizes[i] - subsizes[i] + 1));
        String order = random.nextBoolean() ? "c" : "fortran";
        return array(
                call("subarray", sizes, subsizes, starts, order, member),
                sizes,
                order,
                member,
                index -> IntStream.range(0, sizes.length)
                        .allMatch(i -> index[i] >= starts[i] && index[i] < starts[i] + subsizes[i]));
    }

    private TypeMap darray(TypeMap member) {
        long[] sizes = numbers(random.nextInt(1, 4), i -> random.nextInt(1, 9));
        long[] grid = numbers(sizes.length, i -> random.nextInt(1, 4));
        long[] place = numbers(sizes.length, i -> random.nextLong(grid[i]));
        long[] blocks = new long[sizes.length];
        List<String> distribs = new ArrayList<>();
        List<Object> dargs = new ArrayList<>();
        long processes = 1;
        long rank = 0;
        for (int i = 0; i < sizes.length; i++) {
            String distrib = List.of("block", "cyclic", "none").get(random.nextInt(grid[i] == 1 ? 3 : 2));
            int aboveDefault = random.nextInt(3);
            blocks[i] = (distrib.equals("cyclic") ? 1 : (sizes[i] + grid[i] - 1) / grid[i]) + aboveDefault;
            distribs.add(distrib);
            dargs.add(aboveDefault == 0 ? "default" : blocks[i]);
            processes *= grid[i];
            rank = rank * grid[i] + place[i];
        }
        String order = random.nextBoolean() ? "c" : "fortran";
        return array(
                call("darray", processes, rank, sizes, distribs, dargs, grid, order, member),
                sizes,
                order,
                member,
                index -> IntStream.range(0, sizes.length).allMatch(i -> index[i] / blocks[i] % grid[i] == place[i]));
    }

    private static TypeMap array(
            String expression, long[] sizes, String order, TypeMap member, Predicate<long[]> chosen) {
        long cells = LongStream.of(sizes).reduce(1, (a, b) -> a * b);
        long extent = member.extent();
        List<Copy> copies = new ArrayList<>();
        for (long cell = 0; cell < cells; cell++) {
            long[] index = new long[sizes.length];
            long rest = cell;
            for (int k = 0; k < sizes.length; k++) {
                int i = order.equals("c") ? sizes.length - 1 - k : k;
                index[i] = rest % sizes[i];
                rest /= sizes[i];
            }
            if (chosen.test(index)) {
                copies.add(new Copy(member, cell * extent));
            }
        }
        return TypeMap.of(expression, copies).resized(expression, 0, cells * extent);
    }

    private static long[] numbers(int count, IntToLongFunction number) {
        return IntStream.range(0, count).mapToLong(number).toArray();
    }

    private static String call(String name, Object... arguments) {
        return Stream.of(arguments)
                .map(argument -> argument instanceof TypeMap map
                        ? map.expression()
                        : argument instanceof long[] list ? Arrays.toString(list) : argument.toString())
                .collect(Collectors.joining(",", name + "(", ")"))
                .replace(" ", "");
    }
}
