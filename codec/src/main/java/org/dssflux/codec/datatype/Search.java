package org.dssflux.codec.datatype;

import java.util.OptionalLong;
import java.util.function.ObjLongConsumer;

/**
 * Finds the entries of a shape that touch a range of displacements, skipping the copies that cannot.
 * Heavily overlapping copies defeat that, so all searches of one object share a budget of steps.
 */
final class Search {
    private static final long BUDGET = 50_000_000;

    private final Shape shape;
    private long steps;
    private long first;
    private long last;
    private OptionalLong found = OptionalLong.empty();

    Search(Shape shape) {
        this.shape = shape;
    }

    /** Tells whether the budget is spent, and results since then are incomplete. */
    boolean gaveUp() {
        return steps > BUDGET;
    }

    /** Reports each entry with a byte from {@code from} to {@code to} inclusive; of identical copies, two. */
    void entries(long from, long to, ObjLongConsumer<Primitive> visitor) {
        first = from;
        last = to;
        visit(shape, 0, visitor);
    }

    /** Returns the least displacement from {@code from} on that holds data. */
    OptionalLong nextData(long from) {
        found = OptionalLong.empty();
        entries(from, Long.MAX_VALUE, (primitive, at) -> {
            last = Math.max(at, from);
            found = OptionalLong.of(last);
        });
        return found;
    }

    private void visit(Shape member, long origin, ObjLongConsumer<Primitive> visitor) {
        Primitive primitive = member.primitive();
        if (primitive != null && origin <= last && origin + primitive.kind().size > first) {
            visitor.accept(primitive, origin);
        }
        for (Block block : member.blocks()) {
            if (++steps > BUDGET) {
                return;
            }
            if (origin + block.trueLb() <= last && origin + block.trueUb() > first) {
                visitCopies(block, origin + block.leastMove(), visitor);
            }
        }
    }

    /** Visits copies from the lowest upwards, so that {@link #nextData} can narrow the range early. */
    private void visitCopies(Block block, long lowest, ObjLongConsumer<Primitive> visitor) {
        Figures member = block.member().figures();
        long spacing = Math.abs(block.stride());
        long copies = spacing == 0 ? Math.min(block.count(), 2) : block.count();
        long firstEnd = lowest + member.trueUb();
        long copy = firstEnd > first ? 0 : (first - firstEnd) / spacing + 1;
        while (copy < copies && lowest + copy * spacing + member.trueLb() <= last && ++steps <= BUDGET) {
            visit(block.member(), lowest + copy * spacing, visitor);
            copy++;
        }
    }
}
