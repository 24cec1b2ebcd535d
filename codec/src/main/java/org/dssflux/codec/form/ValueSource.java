package org.dssflux.codec.form;

import org.jspecify.annotations.Nullable;

/** The leaves that an encoding reads: the mirror of {@link ValueSink}. Bad bytes give an exception. */
public abstract class ValueSource {
    /** The member of the innermost record that is being read, or -1 while its constructor runs. */
    int member;

    /** What colliding keys have cost so far. */
    long collisionWork;

    protected ValueSource() {}

    /** Returns the place in the stream. */
    public abstract long offset();

    public abstract boolean bool();

    /** Reads an integer within the range of the DSS type {@code id}. */
    public abstract long integer(int id, int slot);

    public abstract float real32();

    public abstract double real64();

    public abstract @Nullable String string(int slot);

    public abstract Object numbers(Scalar element);

    public abstract int count();

    /** Reads the index of one of the writer's constants, or -1 for null. */
    public abstract int constant(Constants of);

    public abstract @Nullable Object opaque(Form.Opaque form);

    /** Fails unless the input can hold {@code count} values, and counts the heap that each will take. */
    public abstract void admit(int count, long overheadEach);

    /** Goes one level deeper, and counts the heap that the level will take. */
    public abstract void enter(long overhead);

    public abstract void leave();

    /** Goes into a wrapped record. */
    public void startWrapped() {}

    public void endWrapped() {}
}
