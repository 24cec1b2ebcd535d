package org.dssflux.codec.datatype;

import java.util.ArrayList;
import java.util.List;

/** Open MPI 1.8's description of a type. It serves the dump alone; conversion follows a {@link Plan}. */
final class TypeProgram {
    static final int PREDEFINED = 0x2;
    static final int COMMITTED = 0x4;
    static final int OVERLAP = 0x8;
    static final int CONTIGUOUS = 0x10;
    static final int NO_GAPS = 0x20;
    static final int EXPLICIT_LB = 0x40;
    static final int EXPLICIT_UB = 0x80;
    static final int DATA = 0x100;
    static final int BASIC = PREDEFINED | COMMITTED | CONTIGUOUS | NO_GAPS | DATA;

    private TypeProgram() {}

    sealed interface Entry {
        /** Returns the displacement of the first element. */
        long first();

        /** Returns the number of lines that the entry takes. */
        int lines();
    }

    record Element(int flags, Kind kind, long count, long first, long extent) implements Entry {
        @Override
        public int lines() {
            return 1;
        }

        long size() {
            return count * kind.size;
        }
    }

    /** A LOOP, its body and its END_LOOP; {@code size} is the native bytes of one round. */
    record Loop(int flags, long times, long extent, long size, List<Entry> body) implements Entry {
        @Override
        public long first() {
            return body.get(0).first();
        }

        @Override
        public int lines() {
            return TypeProgram.lines(body) + 2;
        }
    }

    static int lines(List<Entry> program) {
        return program.stream().mapToInt(Entry::lines).sum();
    }

    /** Returns a type's flags, less {@link #COMMITTED}. */
    static int flags(Shape shape) {
        Figures figures = shape.figures();
        boolean contiguous = shape.outline().contiguous();
        return (shape.outline().predefined() ? PREDEFINED : 0)
                | (contiguous ? CONTIGUOUS : 0)
                | (contiguous && figures.size() == figures.extent() ? NO_GAPS : 0)
                | (figures.explicit() ? EXPLICIT_LB | EXPLICIT_UB : 0)
                | (figures.entries() > 0 ? DATA : 0);
    }

    static List<Entry> of(Shape shape, long displacement) {
        List<Entry> program = new ArrayList<>();
        append(program, shape, displacement);
        return program;
    }

    private static void append(List<Entry> program, Shape shape, long displacement) {
        Primitive primitive = shape.primitive();
        if (primitive != null) {
            program.add(new Element(BASIC & ~COMMITTED, primitive.kind(), 1, displacement, primitive.kind().size));
        }
        for (Block block : shape.blocks()) {
            Shape member = block.member();
            long at = displacement + block.displacement();
            long size = member.figures().size();
            switch (Outline.Append.of(block)) {
                case BODY -> append(program, member, at);
                case LONGER_ELEMENT -> program.add(onlyElement(member, at, BASIC & ~COMMITTED, block.count()));
                case STRIDED_PRIMITIVE -> {
                    Element element = onlyElement(member, at, PREDEFINED | CONTIGUOUS | DATA, 1);
                    program.add(new Loop(PREDEFINED, block.count(), block.stride(), size, List.of(element)));
                }
                case LOOP ->
                    program.add(new Loop(flags(member) & ~DATA, block.count(), block.stride(), size, of(member, at)));
            }
        }
    }

    private static Element onlyElement(Shape shape, long displacement, int flags, long count) {
        Element only = (Element) of(shape, displacement).get(0);
        return new Element(flags, only.kind, count, only.first, only.extent);
    }
}
