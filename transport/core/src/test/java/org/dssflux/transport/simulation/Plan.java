package org.dssflux.transport.simulation;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.dssflux.codec.value.Bytes;

/**
 * What one call is to do.
 *
 * @param sizes of its values, in whichever direction they go
 * @param deadline null for none
 */
record Plan(
        int id,
        Kind kind,
        int from,
        int to,
        List<Integer> sizes,
        Trouble trouble,
        boolean isPushed,
        Duration deadline,
        Parcels.Wrapping wrapping) {
    static final int LARGEST_BYTES = 300_000;

    /** A plain peer knows the first three. */
    enum Kind {
        SEND,
        BATCHES,
        TELLS,
        REQUEST,
        REQUEST_STREAM,
        EXCHANGE
    }

    enum Trouble {
        NONE,
        SOURCE_FAILS,
        HANDLER_FAILS
    }

    static Plan random(int id, int from, int to, boolean isPlain, Random random) {
        Kind kind = List.of(Kind.values()).get(random.nextInt(isPlain ? 3 : Kind.values().length));
        int most = List.of(8, 200, 200, 3_000, 6_000, 40_000, LARGEST_BYTES).get(random.nextInt(7));
        int count =
                kind == Kind.REQUEST ? 1 : random.nextInt(Math.min(kind == Kind.TELLS ? 12 : 400, 2 + 300_000 / most));
        List<Integer> sizes = random.ints(count, 8, most + 1).boxed().toList();
        Trouble trouble = isPlain || random.nextInt(5) > 0
                ? Trouble.NONE
                : random.nextBoolean() ? Trouble.SOURCE_FAILS : Trouble.HANDLER_FAILS;
        Duration deadline = isPlain || random.nextInt(6) > 0 ? null : Duration.ofMillis(1 + random.nextInt(3000));
        // A plain peer sends no schema, so only its own version can read it.
        Parcels.Wrapping wrapping = List.of(Parcels.Wrapping.values()).get(random.nextInt(isPlain ? 2 : 3));
        return new Plan(id, kind, from, to, sizes, trouble, random.nextInt(4) == 0, deadline, wrapping);
    }

    /** Returns a value that names its call and its place at both ends, so that any shift or repeat of bytes shows. */
    Bytes value(int index) {
        ByteBuffer bytes = ByteBuffer.allocate(index < sizes.size() ? sizes.get(index) : 8);
        bytes.putInt(bytes.capacity() - 4, ~index).putShort(0, (short) id).putShort(2, (short) index);
        return Bytes.copyOf(bytes.array());
    }

    static int idOf(Bytes value) {
        return value.asByteBuffer().getShort(0);
    }

    static int indexOf(Bytes value) {
        return value.asByteBuffer().getShort(2);
    }

    @Override
    public String toString() {
        return "call " + id + " (" + kind + " of " + sizes.size() + " from " + from + " to " + to + ", " + trouble
                + ", deadline " + deadline + ", wrapping " + wrapping + ")";
    }
}
