package org.dssflux.codec.buffer;

import java.util.Objects;
import org.dssflux.codec.bridge.Once;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.PathFailure;
import org.dssflux.codec.form.ReadPlan;
import org.dssflux.codec.form.SchemaText;
import org.dssflux.codec.form.Shapes;
import org.dssflux.codec.form.WritePlan;
import org.jspecify.annotations.Nullable;

/** The DSS items of a {@link Form}: a derived codec, or the reader of another version of any codec with names. */
final class FormCodec<T> extends MessageCodec<T> {
    private final Form own;
    private final Form written;
    private final boolean isDerived;
    private final String root;
    private final Once<String> shape;
    private final Once<Layout> layout;
    private final Once<WritePlan> writePlan;
    private final Once<ReadPlan> readPlan;

    /** Null to write reals as whatever is around it does. */
    private final @Nullable Reals reals;

    /** It writes {@code own}, and reads what {@code written} has written. */
    FormCodec(Form own, Form written, boolean isDerived) {
        this(own, written, isDerived, null);
    }

    private FormCodec(Form own, Form written, boolean isDerived, @Nullable Reals reals) {
        this.own = own;
        this.written = written;
        this.isDerived = isDerived;
        this.reals = reals;
        this.root = SchemaText.rootName(own);
        this.shape = new Once<>(() -> Shapes.of(written));
        this.layout = new Once<>(() -> new FormLayouts().of(written));
        this.writePlan = new Once<>(() -> WritePlan.of(own, DssSink.class, false));
        this.readPlan = new Once<>(() -> ReadPlan.of(written, own, root, DssSource.class, false));
    }

    /** Compiles the reader, and for a derived codec everything else that it will need. */
    void prepare() {
        readPlan.get();
        if (isDerived) {
            writePlan.get();
            versions().prepareCompact();
        }
    }

    @Override
    public MessageCodec<T> extensible() {
        throw new IllegalStateException("the versions of " + root + " meet by name, so it needs no extensible form");
    }

    @Override
    public MessageCodec<T> withReals(Reals reals) {
        FormCodec<T> copy = new FormCodec<>(own, written, isDerived, Objects.requireNonNull(reals, "reals"));
        copy.prepare();
        return copy;
    }

    @Override
    void write(Output out, T value) {
        boolean outerExact = out.exactReals;
        out.exactReals = reals == null ? outerExact : reals == Reals.EXACT || out.neverRounds;
        try {
            writePlan.get().write(new DssSink(out), value, root);
        } finally {
            out.exactReals = outerExact;
        }
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The plan gives values of its form.
    T read(Input in) {
        if (in.starved) {
            return Input.unread();
        }
        int start = in.position;
        int depth = in.depth;
        try {
            return (T) readPlan.get().read(new DssSource(in));
        } catch (PathFailure failure) {
            if (in.starved) {
                in.depth = depth;
                return Input.unread();
            }
            throw InputSource.explained(failure, in, start, root);
        }
    }

    @Override
    DssFormatException locate(DssFormatException fault) {
        return fault;
    }

    @Override
    Form form() {
        return own;
    }

    @Override
    boolean prefersCompact() {
        return isDerived && reals != Reals.SIX_DECIMALS;
    }

    @Override
    Layout layout() {
        return layout.get();
    }

    @Override
    long overhead() {
        return 0;
    }

    @Override
    boolean isEmpty() {
        return schema().equals("{}");
    }

    @Override
    public String schema() {
        return shape.get();
    }
}
