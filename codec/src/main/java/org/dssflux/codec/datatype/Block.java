package org.dssflux.codec.datatype;

/** Copies of a member: copy k is moved by {@code displacement + k * stride} bytes. */
record Block(Shape member, long count, long displacement, long stride) {
    /** Returns copies that are one extent apart. */
    static Block of(Shape member, long count, long displacement) {
        return new Block(member, count, displacement, member.figures().extent());
    }

    /** Returns how far the lowest copy is moved. */
    long leastMove() {
        return MpiChecks.add(displacement, Math.min(MpiChecks.multiply(count - 1, stride), 0));
    }

    /** Returns how far the highest copy is moved. */
    long greatestMove() {
        return MpiChecks.add(displacement, Math.max(MpiChecks.multiply(count - 1, stride), 0));
    }

    long trueLb() {
        return MpiChecks.add(leastMove(), member.figures().trueLb());
    }

    long trueUb() {
        return MpiChecks.add(greatestMove(), member.figures().trueUb());
    }

    boolean hasData() {
        return count > 0 && member.figures().entries() > 0;
    }
}
