package org.dssflux.codec.datatype;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type map, as one primitive or as blocks of other shapes, with all that follows from it. Making one
 * takes time in proportion to its own blocks, whatever their counts and members. A shape has identity:
 * neighbouring blocks join only if their member is the same object.
 */
final class Shape {
    private final @Nullable Primitive primitive;
    private final List<Block> blocks;
    private final Figures figures;
    private final Plan plan;
    private final Outline outline;

    private Shape(@Nullable Primitive primitive, List<Block> blocks, Figures figures, Plan plan, Outline outline) {
        this.primitive = primitive;
        this.blocks = blocks;
        this.figures = figures;
        this.plan = plan;
        this.outline = outline;
    }

    static Shape of(Primitive primitive) {
        ExternalForm encoding = primitive.encoding();
        return new Shape(
                primitive, List.of(), Figures.of(encoding), Plan.value(encoding), Outline.of(primitive.kind()));
    }

    private static Shape of(List<Block> blocks) {
        Figures figures = Figures.of(blocks);
        List<Block> data = blocks.stream().filter(Block::hasData).toList();
        Plan plan = Plan.sequence(data.stream().map(Shape::plan).toList());
        return new Shape(null, data, figures, plan, Outline.of(data));
    }

    private static Plan plan(Block block) {
        return block.member().plan.repeated(block.count(), block.stride()).moved(block.displacement());
    }

    /** Returns the blocks in order, each joined to the one before if it continues it. */
    static Shape struct(List<Block> blocks) {
        List<Block> joined = new ArrayList<>();
        for (Block block : blocks) {
            int last = joined.size() - 1;
            if (block.count() == 0) {
                continue;
            }
            if (last >= 0 && continues(joined.get(last), block)) {
                Block before = joined.get(last);
                joined.set(
                        last,
                        Block.of(block.member(), MpiChecks.add(before.count(), block.count()), before.displacement()));
            } else {
                joined.add(block);
            }
        }
        return of(joined);
    }

    private static boolean continues(Block before, Block next) {
        // A match that is due to wrapping around fails later, as an overflow of the joined block.
        return before.member() == next.member()
                && before.displacement() + before.count() * before.stride() == next.displacement();
    }

    Shape contiguous(long count) {
        return of(List.of(Block.of(this, count, 0)));
    }

    Shape hvector(long count, long blockLength, long stride) {
        if (count <= 1 || stride == MpiChecks.multiply(blockLength, figures.extent())) {
            return contiguous(MpiChecks.multiply(count, blockLength));
        }
        return of(List.of(new Block(blockLength == 1 ? this : contiguous(blockLength), count, 0, stride)));
    }

    Shape dup() {
        return new Shape(primitive, blocks, figures, plan, outline.copied());
    }

    Shape resized(long lb, long extent) {
        return new Shape(primitive, blocks, figures.resized(lb, extent), plan, outline.copied());
    }

    /** Returns this shape at an offset inside an array of {@code extent} bytes. */
    Shape inArray(long offset, long extent) {
        Shape moved = of(List.of(Block.of(this, 1, offset)));
        return new Shape(null, moved.blocks, moved.figures.resized(0, extent), moved.plan, moved.outline.asArray());
    }

    Shape named(String name) {
        return new Shape(primitive, blocks, figures, plan, outline.named(name));
    }

    /** Returns the one value of a primitive, or of its dup or resized. */
    @Nullable
    Primitive primitive() {
        return primitive;
    }

    /** Returns the blocks that hold data. */
    List<Block> blocks() {
        return blocks;
    }

    Figures figures() {
        return figures;
    }

    Plan plan() {
        return plan;
    }

    Outline outline() {
        return outline;
    }
}
