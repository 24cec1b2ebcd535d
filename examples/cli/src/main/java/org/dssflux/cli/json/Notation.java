package org.dssflux.cli.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one Java value is written in JSON, and read from it. {@link Scalars} has the simple ones, and
 * {@link RecordNotation} makes one for a record.
 *
 * @param <T> the value
 */
public interface Notation<T extends @Nullable Object> {
    /** Writes one value. */
    void write(JsonGenerator out, T value) throws IOException;

    /** Reads one value, or throws a {@linkplain Json#mistake mistake}. */
    T read(Json json);

    /** Writes one value as a field of the current object. */
    default void writeField(JsonGenerator out, String name, T value) throws IOException {
        out.writeFieldName(name);
        write(out, value);
    }

    /** Reads one value from a field of an object. */
    default T readField(Json object, String name) {
        return read(object.get(name));
    }

    /** Returns the notation of a list of these values. */
    default Notation<List<T>> list() {
        return of(
                (out, values) -> {
                    out.writeStartArray();
                    for (T value : values) {
                        write(out, value);
                    }
                    out.writeEndArray();
                },
                json -> {
                    List<T> values = new ArrayList<>(json.elements().size());
                    json.elements().forEach(element -> values.add(read(element)));
                    return values;
                });
    }

    /** Returns the same JSON for another Java type. {@code afterRead} may throw {@link IllegalArgumentException}. */
    default <R> Notation<R> map(Function<T, R> afterRead, Function<R, T> beforeWrite) {
        return of(
                (out, value) -> write(out, beforeWrite.apply(value)),
                json -> json.checked(() -> afterRead.apply(read(json))));
    }

    /** Makes a notation from its two directions. */
    static <T extends @Nullable Object> Notation<T> of(Writer<T> writer, Function<Json, T> reader) {
        return new Notation<>() {
            @Override
            public void write(JsonGenerator out, T value) throws IOException {
                writer.write(out, value);
            }

            @Override
            public T read(Json json) {
                return reader.apply(json);
            }
        };
    }

    /**
     * The writing half of a notation.
     *
     * @param <T> the value
     */
    @FunctionalInterface
    interface Writer<T extends @Nullable Object> {
        /** Writes one value. */
        void write(JsonGenerator out, T value) throws IOException;
    }
}
