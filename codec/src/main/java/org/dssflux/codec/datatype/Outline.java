package org.dssflux.codec.datatype;

import java.util.List;

/**
 * What the dump's header says of a description program, known without writing the program out.
 *
 * @param kinds one bit for each {@link Kind#id} that occurs
 * @param used the program's entries, or {@link Integer#MAX_VALUE} if there are more
 */
record Outline(
        String name, boolean predefined, boolean contiguous, boolean hasArray, int kinds, long used, long loops) {

    /** The ways in which Open MPI appends a block to a program. */
    enum Append {
        STRIDED_PRIMITIVE,
        BODY,
        LONGER_ELEMENT,
        LOOP;

        static Append of(Block block) {
            Figures member = block.member().figures();
            if (block.count() == 1) {
                return BODY;
            } else if (block.member().outline().predefined && block.stride() != member.size()) {
                return STRIDED_PRIMITIVE;
            }
            boolean dense = block.stride() == member.extent() && block.stride() == member.size();
            return member.entries() == 1 && dense ? LONGER_ELEMENT : LOOP;
        }
    }

    static Outline of(Kind kind) {
        return new Outline(kind.label(), true, true, false, 1 << kind.id, 1, 0);
    }

    /** Outlines blocks that all hold data. */
    static Outline of(List<Block> blocks) {
        boolean contiguous = true;
        boolean hasArray = false;
        int kinds = 0;
        long used = 0;
        long loops = 0;
        long end = blocks.isEmpty() ? 0 : blocks.get(0).displacement();
        for (Block block : blocks) {
            Outline member = block.member().outline();
            Figures figures = block.member().figures();
            contiguous &= member.contiguous
                    && (block.count() == 1 || block.stride() == figures.size())
                    && block.displacement() + figures.trueLb() == end;
            end = block.trueUb();
            hasArray |= member.hasArray;
            kinds |= member.kinds;
            Append append = Append.of(block);
            int brackets = append == Append.STRIDED_PRIMITIVE || append == Append.LOOP ? 2 : 0;
            used = Math.min(used + member.used + brackets, Integer.MAX_VALUE);
            // Open MPI forgets the loops before a strided primitive.
            loops = append == Append.STRIDED_PRIMITIVE ? 1 : loops + member.loops + brackets;
        }
        return new Outline("", false, contiguous, hasArray, kinds, used, loops);
    }

    Outline copied() {
        return new Outline(name, false, contiguous, hasArray, kinds, used, loops);
    }

    Outline named(String newName) {
        return new Outline(newName, predefined, contiguous, hasArray, kinds, used, loops);
    }

    Outline asArray() {
        return new Outline(name, predefined, contiguous, true, kinds, used, loops);
    }
}
