package org.dssflux.cli.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.dssflux.cli.shell.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A public Java record as a JSON object, with a field for each component, in the record's own order:
 *
 * <pre>{@code
 * RecordNotation.of(Timeval.class).field("sec", INT64).field("usec", INT64)
 * }</pre>
 *
 * @param <R> the record
 */
public final class RecordNotation<R extends Record> implements Notation<R> {
    private final Constructor<R> constructor;
    private final List<Method> accessors;
    private final List<String> names;
    private final List<Notation<?>> notations;

    private RecordNotation(
            Constructor<R> constructor, List<Method> accessors, List<String> names, List<Notation<?>> notations) {
        this.constructor = constructor;
        this.accessors = accessors;
        this.names = names;
        this.notations = notations;
    }

    /** Starts a notation that has no fields yet. */
    public static <R extends Record> RecordNotation<R> of(Class<R> type) {
        List<Method> accessors = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getAccessor)
                .toList();
        try {
            Class<?>[] types = accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new);
            return new RecordNotation<>(type.getConstructor(types), accessors, List.of(), List.of());
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type + " is not public", e);
        }
    }

    /** Adds the field for the record's next component. */
    public RecordNotation<R> field(String name, Notation<?> notation) {
        return fields(notation, name);
    }

    /** Adds fields for the next components, which share a notation. */
    public RecordNotation<R> fields(Notation<?> notation, String... more) {
        List<String> allNames = new ArrayList<>(names);
        List<Notation<?>> allNotations = new ArrayList<>(notations);
        for (String name : more) {
            allNames.add(name);
            allNotations.add(notation);
        }
        return new RecordNotation<>(constructor, accessors, allNames, allNotations);
    }

    @Override
    public void write(JsonGenerator out, R value) throws IOException {
        out.writeStartObject();
        writeFields(out, value);
        out.writeEndObject();
    }

    /** Writes the fields alone, into an object that may have others. */
    @SuppressWarnings("unchecked") // Each notation was given for its component.
    public void writeFields(JsonGenerator out, R value) throws IOException {
        try {
            for (int i = 0; i < accessors.size(); i++) {
                Object component = accessors.get(i).invoke(value);
                ((Notation<Object>) notations.get(i)).writeField(out, names.get(i), component);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public R read(Json json) {
        json.object(names);
        @Nullable Object[] components = new Object[accessors.size()];
        Arrays.setAll(components, i -> notations.get(i).readField(json, names.get(i)));
        try {
            return constructor.newInstance(components);
        } catch (InvocationTargetException refused) {
            throw json.mistake(Failure.describe(refused.getTargetException()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
