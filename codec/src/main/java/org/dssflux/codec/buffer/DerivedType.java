package org.dssflux.codec.buffer;

import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.form.Form;
import org.jspecify.annotations.Nullable;

/** A type over another's bytes. Under a new id, the other's tag goes before them. */
class DerivedType<W extends @Nullable Object, T extends @Nullable Object> extends DssType<T> {
    private final DssType<W> wire;
    private final long overhead;
    private final boolean ownId;
    private final Function<? super W, ? extends T> afterRead;
    private final Function<? super T, ? extends W> beforeWrite;

    DerivedType(
            int id,
            String name,
            DssType<W> wire,
            long overhead,
            Function<? super W, ? extends T> afterRead,
            Function<? super T, ? extends W> beforeWrite) {
        super(id, name);
        this.wire = wire;
        this.overhead = overhead;
        this.ownId = id != wire.id();
        this.afterRead = afterRead;
        this.beforeWrite = beforeWrite;
    }

    @Override
    String messageSchema() {
        return wire.messageSchema();
    }

    @Override
    Form form() {
        return ownId ? super.form() : Form.Converted.of(wire.form(), afterRead, beforeWrite);
    }

    @Override
    boolean prefersCompact() {
        return !ownId && wire.prefersCompact();
    }

    @Override
    void writePrefix(Output out) {
        if (ownId) {
            out.tag(wire.id());
        }
    }

    @Override
    void writeValue(Output out, T value) {
        wire.writeOne(out, beforeWrite.apply(value));
    }

    @Override
    void writeBody(Output out, List<? extends T> values) {
        writePrefix(out);
        wire.writeBody(out, values.stream().<W>map(beforeWrite).toList());
    }

    @Override
    Run<T> open(Input in, int count) {
        if (ownId) {
            in.tag(wire.id());
        }
        Run<W> run = wire.open(in, count);
        return new Run<T>() {
            @Override
            public T readValue(Input in) {
                return MappedCodec.convert(in, in.position, run.readValue(in), afterRead, DerivedType.this);
            }

            @Override
            public Layout valueLayout() {
                return run.valueLayout();
            }
        };
    }

    @Override
    Layout prefixLayout(int count) {
        return Layout.of(ownId ? Layout.TAG : Layout.EMPTY, wire.prefixLayout(count));
    }

    @Override
    Layout bodyLayout(int count) {
        return Layout.of(ownId ? Layout.TAG : Layout.EMPTY, wire.bodyLayout(count));
    }

    @Override
    public int compare(T first, T second) {
        return wire.compare(beforeWrite.apply(first), beforeWrite.apply(second));
    }

    @Override
    public String print(String prefix, T value) {
        return ownId ? super.print(prefix, value) : wire.print(prefix, beforeWrite.apply(value));
    }

    @Override
    long overhead() {
        return overhead;
    }
}
