package org.dssflux.codec.datatype;

import com.google.errorprone.annotations.CheckReturnValue;

/**
 * An MPI datatype: an ordered list of primitive values, each at a byte displacement, with a lower and an
 * upper bound. Take one from {@link Predefined}, build one with {@link Datatypes}, or {@link #parse} one.
 *
 * <p>A datatype is immutable and safe to share between threads. Its cost in time and memory follows
 * the arguments it was built from, never their counts. All figures are in bytes and describe one item.
 * Like MPI's handles, two datatypes are equal only if they are the same object.
 */
public final class Datatype {
    /** How deep constructors may nest. Each dimension of an array counts as one level. */
    public static final int MAX_DEPTH = 256;

    /** The most entries that the description of a type may have for {@link #dump()}. */
    public static final int MAX_DUMP_ENTRIES = 1_000_000;

    final Expression expression;
    final Shape shape;
    final int depth;
    private final boolean committed;

    Datatype(Expression expression, Shape shape, int depth, boolean committed) {
        this.expression = expression;
        this.shape = shape;
        this.depth = depth;
        this.committed = committed;
    }

    /**
     * Builds the type that an expression such as {@code struct([1,2],[0,8],[int,double])} stands for.
     * Arguments are in MPI's order, without the counts that equal a list's length. Letter case and white
     * space do not matter, and MPI's own spellings ({@code MPI_INT}, {@code MPI_ORDER_C}) are accepted.
     * The result is committed only if the same constructor call's would be.
     *
     * @throws ExpressionException if the text is malformed or a constructor refuses its arguments
     */
    public static Datatype parse(String expression) {
        return Parser.parse(expression);
    }

    /** Returns this type, ready to be packed and unpacked. This object stays as it is. */
    @CheckReturnValue
    public Datatype commit() {
        return committed ? this : new Datatype(expression, shape, depth, true);
    }

    /** Tells whether the type may be packed and unpacked. Predefined types may. */
    public boolean isCommitted() {
        return committed;
    }

    /** Returns the bytes of data in memory, gaps aside. {@link External32#size} gives the packed length. */
    public long size() {
        return shape.figures().size();
    }

    /** Returns the explicit lower bound or, if there is none, the true one. */
    public long lowerBound() {
        return shape.figures().lb();
    }

    /** Returns the distance from one item to the next. With explicit bounds it may be zero or negative. */
    public long extent() {
        return shape.figures().extent();
    }

    /** Returns the least displacement of any entry, or 0 if there is none. */
    public long trueLowerBound() {
        return shape.figures().trueLb();
    }

    /** Returns the distance from the first byte of data to the end of the last. */
    public long trueExtent() {
        return shape.figures().trueExtent();
    }

    /**
     * Returns the type's description in the text form of Open MPI 1.8's {@code opal_datatype_dump}.
     *
     * @throws DatatypeException {@code ARG} if it has more than {@link #MAX_DUMP_ENTRIES} entries
     */
    public String dump() {
        return TypeDump.of(shape, committed);
    }

    /**
     * Returns a drawing of one item in memory: which bytes are data of which type, where the gaps are and
     * where the bounds lie. Of a large type it shows the start and the end.
     */
    public String drawing() {
        return Drawing.of(shape);
    }

    /** Returns the expression that {@link #parse} turns into this type, in lower case without spaces. */
    @Override
    public String toString() {
        return expression.toString();
    }
}
