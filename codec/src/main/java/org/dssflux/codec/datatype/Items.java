package org.dssflux.codec.datatype;

import org.dssflux.codec.datatype.DatatypeException.Reason;

/** Items of a committed type that are known to lie inside a memory. */
record Items(Storage storage, long origin, Plan plan, long itemBytes, boolean truncates) {
    private static final Items NONE = new Items(Memory.of(new byte[0]).storage, 0, Plan.EMPTY, 0, false);

    static Items of(Memory memory, long count, Datatype type) {
        MpiChecks.count(count);
        MpiChecks.committed(type);
        if (length(count, type) == 0) {
            return NONE;
        }
        Block all = Block.of(type.shape, count, memory == null ? 0 : memory.origin());
        long low = all.trueLb();
        long high = all.trueUb();
        if (memory == null || low < 0 || high > memory.size()) {
            String has = memory == null ? "is missing" : "has " + memory.size() + " bytes";
            String cure = low < 0 ? "; negative displacements need an origin further in" : "";
            throw new DatatypeException(
                    Reason.BUFFER,
                    "the data lies from offset " + low + " up to " + high + ", but the memory " + has + cure);
        }
        Plan plan = type.shape.plan().repeated(count, type.extent());
        return new Items(memory.storage, memory.origin(), plan, length(1, type), memory.truncates);
    }

    static long length(long count, Datatype type) {
        return MpiChecks.multiply(count, type.shape.figures().externalSize());
    }

    Transfer transfer(boolean packing) {
        if (!packing) {
            requireWritable(storage.readOnly, "memory");
        }
        return new Transfer(storage, packing);
    }

    /** Converts the stream's bytes {@code from} up to {@code to}, or throws before it has changed anything. */
    void convert(Transfer transfer, long from, long to, Storage chunk, long chunkAt) {
        if (plan.mayLose && !truncates) {
            new FitCheck(this, transfer.packing, chunk, chunkAt - from).check(from, to);
        }
        transfer.convert(plan, origin, from, to, chunk, chunkAt);
    }

    static void requireWritable(boolean readOnly, String what) {
        if (readOnly) {
            throw new DatatypeException(Reason.BUFFER, "the " + what + " to be written is read-only");
        }
    }
}
