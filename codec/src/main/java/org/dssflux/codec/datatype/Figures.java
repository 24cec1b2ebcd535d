package org.dssflux.codec.datatype;

import java.util.List;

/** The sizes and bounds of a type map. Every one of them, the extents included, fits in 64 bits. */
record Figures(
        long entries,
        long size,
        long externalSize,
        int alignment,
        long trueLb,
        long trueUb,
        boolean explicit,
        long lb,
        long ub) {

    Figures {
        MpiChecks.subtract(trueUb, trueLb);
        MpiChecks.subtract(ub, lb);
    }

    static Figures of(ExternalForm encoding) {
        int size = encoding.size;
        return new Figures(1, size, encoding.externalSize, encoding.width, 0, size, false, 0, size);
    }

    static Figures of(List<Block> blocks) {
        Figures data = ofData(blocks.stream().filter(Block::hasData).toList());
        List<Block> bounded = blocks.stream()
                .filter(block -> block.count() > 0 && block.member().figures().explicit)
                .toList();
        long lb = Long.MAX_VALUE;
        long ub = Long.MIN_VALUE;
        for (Block block : bounded) {
            lb = Math.min(lb, MpiChecks.add(block.leastMove(), block.member().figures().lb));
            ub = Math.max(ub, MpiChecks.add(block.greatestMove(), block.member().figures().ub));
        }
        return bounded.isEmpty() ? data.padded() : data.withBounds(true, lb, ub);
    }

    private static Figures ofData(List<Block> blocks) {
        long entries = 0;
        long size = 0;
        long externalSize = 0;
        int alignment = 1;
        for (Block block : blocks) {
            Figures member = block.member().figures();
            // Neither of the other two sums can exceed the size.
            size = MpiChecks.add(size, MpiChecks.multiply(block.count(), member.size));
            entries += block.count() * member.entries;
            externalSize += block.count() * member.externalSize;
            alignment = Math.max(alignment, member.alignment);
        }
        long trueLb = blocks.stream().mapToLong(Block::trueLb).min().orElse(0);
        long trueUb = blocks.stream().mapToLong(Block::trueUb).max().orElse(0);
        return new Figures(entries, size, externalSize, alignment, trueLb, trueUb, false, trueLb, trueUb);
    }

    private Figures padded() {
        return withBounds(false, trueLb, MpiChecks.add(trueUb, Math.floorMod(-trueExtent(), alignment)));
    }

    Figures resized(long newLb, long extent) {
        return withBounds(true, newLb, MpiChecks.add(newLb, extent));
    }

    private Figures withBounds(boolean stated, long newLb, long newUb) {
        return new Figures(entries, size, externalSize, alignment, trueLb, trueUb, stated, newLb, newUb);
    }

    long extent() {
        return ub - lb;
    }

    long trueExtent() {
        return trueUb - trueLb;
    }
}
