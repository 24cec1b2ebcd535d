package org.dssflux.codec.datatype;

import java.nio.ByteBuffer;

/**
 * Packs or unpacks external32 one chunk at a time. A chunk may end at any byte, inside a value too, and
 * any chunking gives the same bytes as one call of {@link External32}.
 *
 * <p>A convertor borrows its memory for as long as it is used. It is for one thread at a time; several
 * convertors may work on the same memory.
 */
public final class Convertor {
    private final Items items;
    private final boolean packing;
    private final Transfer transfer;
    private long position;

    Convertor(Items items, boolean packing) {
        this.items = items;
        this.packing = packing;
        this.transfer = items.transfer(packing);
    }

    /**
     * Returns a convertor that reads {@code count} items from memory and fills chunks.
     *
     * @throws DatatypeException {@code COUNT}, {@code TYPE}, {@code ARG} or {@code BUFFER}, as {@link External32} does
     */
    public static Convertor packing(Memory memory, long count, Datatype type) {
        return new Convertor(Items.of(memory, count, type), true);
    }

    /**
     * Returns a convertor that reads chunks and writes {@code count} items to memory. A value is stored
     * when its last byte arrives.
     *
     * @throws DatatypeException {@code COUNT}, {@code TYPE}, {@code ARG} or {@code BUFFER}, as {@link External32} does
     */
    public static Convertor unpacking(Memory memory, long count, Datatype type) {
        return new Convertor(Items.of(memory, count, type), false);
    }

    /**
     * Fills or reads the chunk's remaining bytes, or as many as the stream has left, and moves the chunk's
     * position past them. The chunk is borrowed for the call.
     *
     * @return the number of bytes moved
     * @throws DatatypeException {@code BUFFER} if a chunk to be filled is read-only, {@code CONVERSION} if a value
     *     in the chunk does not fit; nothing has changed
     */
    public int step(ByteBuffer chunk) {
        int bytes = (int) Math.min(chunk.remaining(), remaining());
        if (bytes > 0) {
            Items.requireWritable(packing && chunk.isReadOnly(), "chunk");
            items.convert(transfer, position, position + bytes, new Window(chunk), 0);
            chunk.position(chunk.position() + bytes);
            position += bytes;
        }
        return bytes;
    }

    /**
     * Moves forwards or backwards to a position, or to the end if that comes first, without touching the
     * data. Packing resumes at any byte. Unpacking, unless it is there already, drops the bytes of an
     * unfinished value and lands on the start of the value that holds the position.
     *
     * @return where it landed
     * @throws DatatypeException {@code ARG} if the target is negative
     */
    public long seek(long target) {
        MpiChecks.notNegative("the position", target);
        if (target >= length()) {
            position = length();
        } else if (target != position) {
            position = packing ? target : items.plan().valueStart(target);
        }
        return position;
    }

    /** Returns the number of the stream's bytes that are done, those of an unfinished value included. */
    public long position() {
        return position;
    }

    /** Returns the length of the whole stream. */
    public long length() {
        return items.plan().length;
    }

    /** Returns the number of the stream's bytes that are left. */
    public long remaining() {
        return length() - position;
    }

    /** Tells whether the position is at the end, where an empty stream starts. */
    public boolean isComplete() {
        return position == length();
    }
}
