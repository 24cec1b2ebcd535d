package org.dssflux.codec.buffer;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type whose body is just its values, one after another. */
abstract class SimpleType<T extends @Nullable Object> extends DssType<T> implements Run<T> {
    private final Layout valueLayout;
    private final long overhead;

    SimpleType(int id, String name, Layout valueLayout, long overhead) {
        super(id, name);
        this.valueLayout = valueLayout;
        this.overhead = overhead;
    }

    static <T extends @Nullable Object> DssType<T> of(
            int id,
            String name,
            Layout valueLayout,
            long overhead,
            BiConsumer<Output, T> writer,
            Function<Input, T> reader) {
        return new SimpleType<T>(id, name, valueLayout, overhead) {
            @Override
            void writeValue(Output out, T value) {
                writer.accept(out, value);
            }

            @Override
            public T readValue(Input in) {
                return reader.apply(in);
            }
        };
    }

    @Override
    final Run<T> open(Input in, int count) {
        return this;
    }

    @Override
    final void writeOne(Output out, T value) {
        writeValue(out, value);
    }

    @Override
    final T readOne(Input in) {
        return readValue(in);
    }

    @Override
    public final Layout valueLayout() {
        return valueLayout;
    }

    @Override
    final Layout bodyLayout(int count) {
        return Layout.repeat(count, valueLayout);
    }

    @Override
    final long overhead() {
        return overhead;
    }
}
