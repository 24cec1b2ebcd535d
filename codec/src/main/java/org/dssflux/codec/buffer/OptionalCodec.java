package org.dssflux.codec.buffer;

import java.util.List;
import java.util.Optional;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.form.Form;
import org.jspecify.annotations.Nullable;

/** A value that may be absent, as a list of none or one. */
final class OptionalCodec<T extends @Nullable Object> extends MappedCodec<List<T>, Optional<T>> {
    private final DssCodec<T> element;

    OptionalCodec(DssCodec<T> element) {
        super(
                element.list(),
                Overhead.OBJECT,
                OptionalCodec::noneOrOne,
                value -> value.isPresent() ? List.of(value.get()) : List.of());
        this.element = element;
    }

    private static <T extends @Nullable Object> Optional<T> noneOrOne(List<T> values) {
        if (values.size() > 1) {
            throw new IllegalArgumentException("an optional field holds " + values.size() + " values");
        }
        return values.isEmpty() ? Optional.empty() : Optional.ofNullable(values.get(0));
    }

    @Override
    Form form() {
        return element instanceof DssType ? super.form() : new Form.Many(Optional.class, element.form());
    }

    @Override
    Optional<T> none() {
        return Optional.empty();
    }
}
