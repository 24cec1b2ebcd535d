package org.dssflux.codec.form;

import org.jspecify.annotations.Nullable;

/**
 * The leaves that an encoding writes. A {@code slot} numbers a leaf within its plan, for an encoding that remembers earlier
 * values. Subclasses are final, which lets a plan call them directly.
 */
public abstract class ValueSink {
    /** The member of the innermost record that is being written. */
    int member;

    int depth;
    final int maxDepth;

    protected ValueSink(int maxDepth) {
        this.maxDepth = maxDepth;
    }

    public abstract void bool(boolean value);

    /** Writes an integer of the DSS type {@code id}, which holds it. */
    public abstract void integer(long value, int id, int slot);

    public abstract void real32(float value);

    public abstract void real64(double value);

    public abstract void string(@Nullable String value, int slot);

    /** Writes a primitive array. */
    public abstract void numbers(Object array, Scalar element);

    /** Writes a number from 0 up: a length, a case, or whether a value follows. */
    public abstract void count(int count);

    /** Writes the constant at {@code index}, or null for -1. */
    public abstract void constant(int index, Constants of);

    public abstract void opaque(@Nullable Object value, Form.Opaque form);

    /** Starts a wrapped record, and returns what {@link #endWrapped} needs. */
    public int startWrapped() {
        return 0;
    }

    public void endWrapped(int start) {}
}
