package org.dssflux.codec.buffer;

import com.google.errorprone.annotations.CheckReturnValue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.form.Deriver;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.ReadPlan;
import org.dssflux.codec.value.KeyValue;

/**
 * Makes codecs from Java types. {@link MessageCodec#of(Class)} is short for {@code Derivation.defaults().of(type)}. Immutable.
 *
 * <pre>{@code
 * MessageCodec<Page> PAGE = Derivation.defaults().withCodec(URI.class, STRING.map(URI::create, URI::toString)).of(Page.class);
 * }</pre>
 */
@CheckReturnValue
public final class Derivation {
    private static final Derivation DEFAULTS =
            new Derivation(Map.of(KeyValue.class, DssTypes.VALUE::form), MethodHandles.lookup());

    private static final ClassValue<MessageCodec<?>> BY_DEFAULT = new ClassValue<>() {
        @Override
        protected MessageCodec<?> computeValue(Class<?> type) {
            return DEFAULTS.derive(type);
        }
    };

    private final Map<Class<?>, Supplier<Form>> given;
    private final MethodHandles.Lookup lookup;

    private Derivation(Map<Class<?>, Supplier<Form>> given, MethodHandles.Lookup lookup) {
        this.given = given;
        this.lookup = lookup;
    }

    /** Returns the derivation that knows the JDK's values and dssflux's own. */
    public static Derivation defaults() {
        return DEFAULTS;
    }

    /** Uses a codec wherever a component, an element or a case has this class. It never sees null. */
    public <T> Derivation withCodec(Class<T> type, DssCodec<T> codec) {
        DssCodec<T> passable = canBePassedOver(codec)
                ? codec
                : MessageCodec.<T, T>of(value -> value, Field.item(codec, value -> value))
                        .extensible();
        Map<Class<?>, Supplier<Form>> more = new HashMap<>(given);
        more.put(MethodType.methodType(type).wrap().returnType(), passable::form);
        return new Derivation(Map.copyOf(more), lookup);
    }

    /** A version that has dropped the component must find its end without the codec. If it cannot, the value goes in a BUFFER. */
    private static boolean canBePassedOver(DssCodec<?> codec) {
        try {
            Form classless = codec.describe().root;
            ReadPlan unused = ReadPlan.of(classless, classless, "", DssSource.class, false);
            return !codec.isEmpty() && !codec.isOpenEnded();
        } catch (SchemaMismatchException needsTheCodec) {
            return false;
        }
    }

    /** Reaches the private records of a module that does not open them: pass that module's {@code MethodHandles.lookup()}. */
    public Derivation withLookup(MethodHandles.Lookup lookup) {
        return new Derivation(given, Objects.requireNonNull(lookup, "lookup"));
    }

    /**
     * Returns the codec of a record, a sealed interface, or any other type that a component may have.
     *
     * @throws IllegalArgumentException with the path and the cure, if a part of it is not supported
     */
    @SuppressWarnings("unchecked") // It was derived from that class.
    public <T> MessageCodec<T> of(Class<T> type) {
        return (MessageCodec<T>) (this == DEFAULTS ? BY_DEFAULT.get(type) : derive(type));
    }

    /** As {@link #of(Class)}, for a type with arguments, as reflection or a framework gives it. */
    public MessageCodec<?> of(java.lang.reflect.Type type) {
        return type instanceof Class<?> plain ? of(plain) : derive(type);
    }

    private MessageCodec<?> derive(java.lang.reflect.Type type) {
        Form form = new Deriver(given, lookup, true).root(type);
        FormCodec<?> codec = new FormCodec<>(form, form, true);
        // Now, so that no event loop has to. A small process can wait to see which of the four plans it needs.
        if (!Boolean.getBoolean("dssflux.lazyPlans")) {
            codec.prepare();
        }
        return codec;
    }
}
