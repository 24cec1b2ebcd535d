package org.dssflux.codec.datatype;

import java.util.List;
import java.util.Locale;
import org.dssflux.codec.datatype.TypeProgram.Element;
import org.dssflux.codec.datatype.TypeProgram.Entry;
import org.dssflux.codec.datatype.TypeProgram.Loop;

/** The text of {@code opal_datatype_dump} in Open MPI 1.8.0 to 1.8.4. */
final class TypeDump {
    private final StringBuilder text = new StringBuilder();

    private TypeDump() {}

    static String of(Shape shape, boolean committed) {
        if (shape.outline().used() > Datatype.MAX_DUMP_ENTRIES) {
            throw MpiChecks.badArgument("the type's description has more than " + Datatype.MAX_DUMP_ENTRIES
                    + " entries, which is too many to dump");
        }
        TypeDump dump = new TypeDump();
        dump.header(shape, committed);
        List<Entry> program = TypeProgram.of(shape, 0);
        dump.entries(program);
        if (committed && !shape.blocks().isEmpty()) {
            dump.endOfLoop(
                    0, TypeProgram.lines(program), program, shape.figures().size());
            dump.line("Optimized description ");
            List<Entry> optimized = Optimizer.optimize(program);
            dump.entries(optimized);
            dump.endOfLoop(
                    0, TypeProgram.lines(optimized), optimized, shape.figures().size());
        } else {
            dump.line("No optimized description");
        }
        return dump.text.toString();
    }

    private void header(Shape shape, boolean committed) {
        Figures figures = shape.figures();
        Outline outline = shape.outline();
        Primitive primitive = shape.primitive();
        int id = primitive != null ? primitive.kind().id : 0;
        int flags = TypeProgram.flags(shape) | (committed ? TypeProgram.COMMITTED : 0);
        line("Datatype 0x" + Integer.toHexString(System.identityHashCode(shape)) + "[" + outline.name() + "] size "
                + figures.size() + " align " + figures.alignment() + " id " + id + " length "
                + (id != 0 ? 1 : outline.used() + 1) + " used " + outline.used());
        line("true_lb " + figures.trueLb() + " true_ub " + figures.trueUb() + " (true_extent " + figures.trueExtent()
                + ") lb " + figures.lb() + " ub " + figures.ub() + " (extent " + figures.extent() + ")");
        // The original spells "commited" so.
        String words = (committed ? "commited " : "") + (outline.contiguous() ? "contiguous " : "");
        line("nbElems " + figures.entries() + " loops " + outline.loops() + " flags "
                + Integer.toHexString(flags).toUpperCase(Locale.ROOT) + " (" + words + ")" + letters(flags));
        text.append("   contain ").append(figures.explicit() ? "lb ub " : "");
        text.append(outline.hasArray() ? "OPAL_LB OPAL_UB " : "");
        for (Kind kind : Kind.values()) {
            if ((outline.kinds() & (1 << kind.id)) != 0) {
                text.append(kind.label()).append(' ');
            }
        }
        text.append('\n');
    }

    private void entries(List<Entry> program) {
        for (Entry entry : program) {
            if (entry instanceof Loop loop) {
                int items = loop.lines() - 1;
                entry(
                        loop.flags(),
                        "OPAL_LOOP",
                        loop.times() + " times the next " + items + " elements extent " + loop.extent());
                entries(loop.body());
                endOfLoop(loop.flags(), items, loop.body(), loop.size());
            } else {
                element((Element) entry);
            }
        }
    }

    private void element(Element element) {
        String place = "0x" + Long.toHexString(element.first()) + " (" + element.first() + ")";
        String rest = "count " + element.count() + " disp " + place + " extent " + element.extent();
        entry(element.flags(), element.kind().label(), rest + " (size " + element.size() + ")");
    }

    private void endOfLoop(int flags, int items, List<Entry> body, long size) {
        String rest = "prev " + items + " elements first elem displacement "
                + body.get(0).first();
        entry(flags, "OPAL_END_LOOP", rest + " size of data " + size);
    }

    private void entry(int flags, String name, String rest) {
        line(letters(flags) + " ".repeat(Math.max(15 - name.length(), 0)) + name + " " + rest);
    }

    private void line(String line) {
        text.append(line).append('\n');
    }

    private static String letters(int flags) {
        return "-"
                + letter(flags, TypeProgram.COMMITTED, 'c')
                + letter(flags, TypeProgram.CONTIGUOUS, 'C')
                + letter(flags, TypeProgram.OVERLAP, 'o')
                + letter(flags, TypeProgram.EXPLICIT_LB, 'l')
                + letter(flags, TypeProgram.EXPLICIT_UB, 'u')
                + letter(flags, TypeProgram.PREDEFINED, 'P')
                + letter(~flags, TypeProgram.NO_GAPS, 'G')
                + letter(flags, TypeProgram.DATA, 'D')
                + letter(flags, TypeProgram.BASIC, 'B')
                + "-[---][---]";
    }

    private static char letter(int flags, int wanted, char letter) {
        return (flags & wanted) == wanted ? letter : '-';
    }
}
