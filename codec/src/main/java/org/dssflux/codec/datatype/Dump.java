package org.dssflux.codec.datatype;

import java.util.List;
import java.util.Locale;
import org.dssflux.codec.datatype.Program.Element;
import org.dssflux.codec.datatype.Program.Entry;
import org.dssflux.codec.datatype.Program.Loop;

/** The text of {@code opal_datatype_dump} in Open MPI 1.8.0 to 1.8.4. */
final class Dump {
    private final StringBuilder text = new StringBuilder();

    private Dump() {}

    static String of(Shape shape, boolean committed) {
        if (shape.outline().used() > Datatype.MAX_DUMP_ENTRIES) {
            throw Checks.badArgument("the type's description has more than " + Datatype.MAX_DUMP_ENTRIES
                    + " entries, which is too many to dump");
        }
        Dump dump = new Dump();
        dump.header(shape, committed);
        List<Entry> program = Program.of(shape, 0);
        dump.entries(program);
        if (committed && !shape.blocks().isEmpty()) {
            dump.endOfLoop(0, Program.lines(program), program, shape.figures().size());
            dump.line("Optimized description ");
            List<Entry> optimized = Optimizer.optimize(program);
            dump.entries(optimized);
            dump.endOfLoop(
                    0, Program.lines(optimized), optimized, shape.figures().size());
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
        int flags = Program.flags(shape) | (committed ? Program.COMMITTED : 0);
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
                + letter(flags, Program.COMMITTED, 'c')
                + letter(flags, Program.CONTIGUOUS, 'C')
                + letter(flags, Program.OVERLAP, 'o')
                + letter(flags, Program.EXPLICIT_LB, 'l')
                + letter(flags, Program.EXPLICIT_UB, 'u')
                + letter(flags, Program.PREDEFINED, 'P')
                + letter(~flags, Program.NO_GAPS, 'G')
                + letter(flags, Program.DATA, 'D')
                + letter(flags, Program.BASIC, 'B')
                + "-[---][---]";
    }

    private static char letter(int flags, int wanted, char letter) {
        return (flags & wanted) == wanted ? letter : '-';
    }
}
