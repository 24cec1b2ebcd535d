package org.dssflux.codec.buffer;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.dssflux.codec.form.BadValue;
import org.dssflux.codec.form.Constants;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.Scalar;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** Reads each leaf from one DSS item. A read that starves ends the plan at once, so that no constructor sees a dummy. */
final class DssSource extends InputSource {

    /** The inputs around a wrapped record, innermost first. */
    private @Nullable Deque<Input> outer;

    DssSource(Input in) {
        super(in);
    }

    private void checkFed() {
        if (in.starved) {
            throw starved();
        }
    }

    private static BadValue starved() {
        return BadValue.invalid("more bytes", "none yet");
    }

    private <T extends @Nullable Object> T fed(T value) {
        checkFed();
        return value;
    }

    private void startSingle(int id) {
        int start = in.position;
        int count = in.itemStart(id);
        checkFed();
        if (count != 1) {
            throw notSingle(id, start, count);
        }
    }

    private DssFormatException notSingle(int id, int start, int count) {
        return in.fault(
                DssFormatException.Reason.MISMATCH,
                in.position - start,
                "one " + TypeIds.describe(id),
                "an item of " + count);
    }

    @Override
    public boolean bool() {
        return fed(DssTypes.BOOL.read(in));
    }

    @Override
    public long integer(int id, int slot) {
        startSingle(id);
        long value = in.integer(id);
        checkFed();
        return value;
    }

    @Override
    public float real32() {
        startSingle(TypeIds.FLOAT);
        float value = RealReader.readFloat(in);
        checkFed();
        return value;
    }

    @Override
    public double real64() {
        startSingle(TypeIds.DOUBLE);
        double value = RealReader.readDouble(in);
        checkFed();
        return value;
    }

    @Override
    public @Nullable String string(int slot) {
        startSingle(TypeIds.STRING);
        String text = in.anyString();
        checkFed();
        return text;
    }

    @Override
    public Object numbers(Scalar element) {
        return fed(ScalarTypes.arrayOf(element).read(in));
    }

    @Override
    public int count() {
        startSingle(TypeIds.INT32);
        int count = in.length("count");
        checkFed();
        return count;
    }

    @Override
    public int constant(Constants of) {
        String name = string(0);
        int index = name == null ? -1 : of.indexOf(name);
        if (index < 0 && name != null) {
            throw BadValue.unknown(
                    "a known constant", '"' + Text.printable(name.substring(0, Math.min(name.length(), 80))) + '"');
        }
        return index;
    }

    @Override
    public @Nullable Object opaque(Form.Opaque form) {
        return fed(((DssCodec<?>) Objects.requireNonNull(form.codec())).read(in));
    }

    @Override
    public void admit(int count, long overheadEach) {
        in.has(count);
        checkFed();
        in.charge(count * overheadEach);
    }

    @Override
    public void enter(long overhead) {
        in.enter();
        in.charge(overhead);
    }

    @Override
    public void startWrapped() {
        Input inner = BufferType.openItem(in, in.mode());
        if (inner == null) {
            throw starved();
        } else if (outer == null) {
            outer = new ArrayDeque<>();
        }
        outer.push(in);
        inner.depth = in.depth;
        in = inner;
    }

    @Override
    public void endWrapped() {
        if (in.position < in.end) {
            throw in.fault(
                    DssFormatException.Reason.MISMATCH,
                    0,
                    "the end of the message",
                    (in.end - in.position) + " more bytes");
        }
        in = Objects.requireNonNull(outer).pop();
    }
}
