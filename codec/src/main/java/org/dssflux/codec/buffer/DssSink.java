package org.dssflux.codec.buffer;

import org.dssflux.codec.form.Constants;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.Scalar;
import org.dssflux.codec.form.ValueSink;
import org.jspecify.annotations.Nullable;

/** Writes each leaf as one DSS item, as a hand-written codec would. */
final class DssSink extends ValueSink {
    private final Output out;

    DssSink(Output out) {
        super(out.maxDepth);
        this.out = out;
    }

    @Override
    public void bool(boolean value) {
        DssTypes.BOOL.write(out, value);
    }

    @Override
    public void integer(long value, int id, int slot) {
        ScalarTypes.checked(value, id);
        out.itemStart(id, 1);
        switch (TypeIds.width(id)) {
            case 1 -> out.int8((int) value);
            case 2 -> out.int16((int) value);
            case 4 -> out.int32((int) value);
            default -> out.int64(value);
        }
    }

    @Override
    public void real32(float value) {
        out.itemStart(TypeIds.FLOAT, 1);
        RealWriter.writeFloat(out, value);
    }

    @Override
    public void real64(double value) {
        out.itemStart(TypeIds.DOUBLE, 1);
        RealWriter.writeDouble(out, value);
    }

    @Override
    public void string(@Nullable String value, int slot) {
        out.itemStart(TypeIds.STRING, 1);
        out.string(value, AnyText::toBytes);
    }

    @Override
    public void numbers(Object array, Scalar element) {
        ScalarTypes.arrayOf(element).write(out, array);
    }

    @Override
    public void count(int count) {
        out.itemStart(TypeIds.INT32, 1);
        out.int32(count);
    }

    @Override
    public void constant(int index, Constants of) {
        string(index < 0 ? null : of.nameAt(index), 0);
    }

    @Override
    public void opaque(@Nullable Object value, Form.Opaque form) {
        writeOpaque(out, value, form);
    }

    /** Without its codec, a value is the bytes that it came as. */
    @SuppressWarnings({"unchecked", "NullAway"}) // The form's values are its codec's.
    static void writeOpaque(Output out, @Nullable Object value, Form.Opaque form) {
        DssCodec<?> codec = form.codec() instanceof DssCodec<?> own ? own : DssTypes.REST;
        ((DssCodec<@Nullable Object>) codec).write(out, value);
    }

    @Override
    public int startWrapped() {
        return BufferType.startItem(out);
    }

    @Override
    public void endWrapped(int start) {
        BufferType.endItem(out, start);
    }
}
