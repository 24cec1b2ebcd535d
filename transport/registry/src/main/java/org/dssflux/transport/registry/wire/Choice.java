package org.dssflux.transport.registry.wire;

import static org.dssflux.codec.buffer.DssTypes.UINT8;

import java.util.List;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssWriter;

/** One of the forms that a value of a sealed interface can take. */
record Choice<T>(Class<T> javaClass, DssCodec<T> codec) {
    /** Returns a type that writes a form's position in the list, then its fields. So add forms only at the end. */
    static <S> DssType<S> among(int id, String name, List<Choice<? extends S>> forms) {
        return DssType.custom(
                id,
                name,
                (writer, value) -> {
                    int position = 0;
                    while (!forms.get(position).javaClass.isInstance(value)) {
                        position++;
                    }
                    forms.get(position).write(writer.writeField(UINT8, position), value);
                },
                reader -> {
                    int position = reader.readField(UINT8);
                    if (position >= forms.size()) {
                        throw new IllegalArgumentException("this version knows no " + name + " " + position);
                    }
                    return reader.read(forms.get(position).codec);
                });
    }

    private void write(DssWriter writer, Object value) {
        writer.write(codec, javaClass.cast(value));
    }
}
