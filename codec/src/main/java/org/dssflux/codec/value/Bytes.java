package org.dssflux.codec.value;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An immutable run of bytes, ordered as unsigned bytes from the first on. */
public final class Bytes implements Comparable<Bytes> {
    /** No bytes. */
    public static final Bytes EMPTY = new Bytes(new byte[0]);

    private static final int SHOWN = 32;

    private final byte[] content;

    private Bytes(byte[] content) {
        this.content = content;
    }

    /** Copies an array. */
    public static Bytes copyOf(byte[] source) {
        return new Bytes(source.clone());
    }

    /** Copies part of an array. */
    public static Bytes copyOf(byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        return new Bytes(Arrays.copyOfRange(source, offset, offset + length));
    }

    /** Parses hex digits in either case, or throws {@link IllegalArgumentException}. */
    public static Bytes fromHex(CharSequence hex) {
        return new Bytes(HexFormat.of().parseHex(hex));
    }

    /** Returns the number of bytes. */
    public int size() {
        return content.length;
    }

    /** Returns one byte. */
    public byte get(int index) {
        return content[index];
    }

    /** Copies all bytes into {@code target}, starting at {@code offset}. */
    public void copyTo(byte[] target, int offset) {
        System.arraycopy(content, 0, target, offset, content.length);
    }

    /** Returns a copy. */
    public byte[] toArray() {
        return content.clone();
    }

    /** Returns a read-only view, without copying. */
    public ByteBuffer asByteBuffer() {
        return ByteBuffer.wrap(content).asReadOnlyBuffer();
    }

    /** Returns all bytes as lower-case hex. */
    public String toHex() {
        return HexFormat.of().formatHex(content);
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(content, other.content);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes bytes && Arrays.equals(content, bytes.content);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(content);
    }

    @Override
    public String toString() {
        String start = HexFormat.of().formatHex(content, 0, Math.min(content.length, SHOWN));
        return "Bytes[" + start + (content.length > SHOWN ? "... " + content.length + " in all]" : "]");
    }
}
