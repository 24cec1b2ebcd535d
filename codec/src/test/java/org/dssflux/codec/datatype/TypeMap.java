package org.dssflux.codec.datatype;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/** The MPI standard's definition of a datatype, with every entry written out. It shares no code with the library. */
record TypeMap(String expression, List<Entry> entries, List<Long> lowerMarks, List<Long> upperMarks) {
    record Value(String name, int size, int externalSize, int parts) {}

    record Entry(Value value, long displacement) {}

    record Copy(TypeMap member, long displacement) {}

    static TypeMap of(Value value) {
        return new TypeMap(value.name, List.of(new Entry(value, 0)), List.of(), List.of());
    }

    static TypeMap of(String expression, List<Copy> copies) {
        TypeMap map = new TypeMap(expression, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Copy copy : copies) {
            copy.member.entries.forEach(
                    entry -> map.entries.add(new Entry(entry.value, entry.displacement + copy.displacement)));
            copy.member.lowerMarks.forEach(mark -> map.lowerMarks.add(mark + copy.displacement));
            copy.member.upperMarks.forEach(mark -> map.upperMarks.add(mark + copy.displacement));
        }
        return map;
    }

    List<Copy> block(long length, long displacement) {
        long extent = extent();
        return LongStream.range(0, length)
                .mapToObj(k -> new Copy(this, displacement + k * extent))
                .toList();
    }

    TypeMap resized(String newExpression, long lb, long extent) {
        return new TypeMap(newExpression, entries, List.of(lb), List.of(lb + extent));
    }

    long size() {
        return entries.stream().mapToLong(entry -> entry.value.size).sum();
    }

    long trueLb() {
        return entries.stream().mapToLong(Entry::displacement).min().orElse(0);
    }

    long trueUb() {
        return entries.stream()
                .mapToLong(entry -> entry.displacement + entry.value.size)
                .max()
                .orElse(0);
    }

    long lb() {
        return lowerMarks.isEmpty() ? trueLb() : Collections.min(lowerMarks);
    }

    long extent() {
        if (!upperMarks.isEmpty()) {
            return Collections.max(upperMarks) - lb();
        }
        int alignment = entries.stream()
                .mapToInt(entry -> entry.value.size / entry.value.parts)
                .max()
                .orElse(1);
        return (trueUb() - trueLb() + alignment - 1) / alignment * alignment;
    }

    /** Returns the stream position at which each entry starts, and the stream's length. */
    int[] starts() {
        int[] starts = new int[entries.size() + 1];
        for (int i = 0; i < entries.size(); i++) {
            starts[i + 1] = starts[i] + entries.get(i).value.externalSize;
        }
        return starts;
    }

    byte[] pack(byte[] memory, int origin) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Entry entry : entries) {
            int width = entry.value.size / entry.value.parts;
            for (int part = 0; part < entry.value.parts; part++) {
                int at = origin + (int) entry.displacement + part * width;
                BigInteger bits = new BigInteger(1, reversed(Arrays.copyOfRange(memory, at, at + width)));
                out.writeBytes(bigEndian(
                        width == 16 ? toBinary128(bits) : bits, entry.value.externalSize / entry.value.parts));
            }
        }
        return out.toByteArray();
    }

    /** Stores the entries from number {@code first} on. */
    void unpack(byte[] stream, int first, byte[] memory, int origin) {
        ByteBuffer in = ByteBuffer.wrap(stream).position(starts()[first]);
        for (Entry entry : entries.subList(first, entries.size())) {
            int width = entry.value.size / entry.value.parts;
            for (int part = 0; part < entry.value.parts; part++) {
                byte[] external = new byte[entry.value.externalSize / entry.value.parts];
                in.get(external);
                BigInteger bits =
                        entry.value.name.equals("long") ? new BigInteger(external) : new BigInteger(1, external);
                byte[] stored = reversed(bigEndian(width == 16 ? toX87(bits) : bits, width));
                System.arraycopy(stored, 0, memory, origin + (int) entry.displacement + part * width, width);
            }
        }
    }

    private static BigInteger toBinary128(BigInteger x87) {
        BigInteger head = low(x87.shiftRight(64), 16);
        boolean pseudoDenormal = low(head, 15).signum() == 0 && x87.testBit(63);
        return (pseudoDenormal ? head.setBit(0) : head)
                .shiftLeft(112)
                .or(low(x87, 63).shiftLeft(49));
    }

    private static BigInteger toX87(BigInteger quad) {
        boolean special = low(quad.shiftRight(112), 15).bitCount() == 15;
        boolean up = !special
                && quad.testBit(48)
                && (quad.testBit(49) || low(quad, 48).signum() != 0);
        BigInteger cut = quad.shiftRight(49).add(up ? BigInteger.ONE : BigInteger.ZERO);
        if (special && low(cut, 63).signum() == 0 && low(quad, 112).signum() != 0) {
            cut = cut.setBit(62);
        }
        BigInteger x87 = cut.shiftRight(63).shiftLeft(64).or(low(cut, 63));
        return low(cut.shiftRight(63), 15).signum() == 0 ? x87 : x87.setBit(63);
    }

    private static BigInteger low(BigInteger bits, int count) {
        return bits.mod(BigInteger.ONE.shiftLeft(count));
    }

    private static byte[] bigEndian(BigInteger bits, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[length - 1 - i] = bits.shiftRight(8 * i).byteValue();
        }
        return bytes;
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return reversed;
    }
}
