package org.dssflux.codec.buffer;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.bridge.Once;
import org.dssflux.codec.form.Cases;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.Product;
import org.dssflux.codec.form.SchemaParser;
import org.dssflux.codec.form.SchemaText;
import org.dssflux.codec.form.Shapes;
import org.jspecify.annotations.Nullable;

/**
 * What a codec writes, with the names of its components: all that a reader with another version of the record needs, or one
 * without the classes. {@link #toString} is its text, which can be stored. Immutable.
 */
@CheckReturnValue
public final class Schema {
    /** The longest text. */
    public static final int MAX_CHARS = SchemaParser.MAX_CHARS;

    final Form root;
    private final String text;
    private final String essence;
    private final String shape;
    private final Once<Long> fingerprint;
    private final Once<DssCodec<?>> codec = new Once<>(this::classless);

    private Schema(String text) {
        this.root = SchemaParser.parse(text, ShapeCodecs::formOf);
        this.text = text;
        this.essence = SchemaText.essence(root);
        this.shape = Shapes.of(root);
        this.fingerprint = new Once<>(() -> digest(essence));
    }

    /**
     * Reads a schema's text. No class is looked for.
     *
     * @throws IllegalArgumentException if it is no schema
     */
    public static Schema parse(String text) {
        return new Schema(text.strip());
    }

    /** Returns the schema of a codec without names, from what its {@link DssCodec#schema} gives. */
    public static Schema ofShape(String shape) {
        return new Schema('\'' + shape + '\'');
    }

    /** Returns which DSS items a value is, without names, as {@link DssCodec#schema} does. */
    public String shape() {
        return shape;
    }

    /** Tells whether it describes records with named components, whose versions meet by name. */
    public boolean hasNames() {
        return hasNames(root);
    }

    static boolean hasNames(Form any) {
        Form form = any.onWire();
        if (form instanceof Form.Maybe maybe) {
            return hasNames(maybe.present());
        } else if (form instanceof Form.Many many) {
            return hasNames(many.element());
        }
        return form instanceof Product || form instanceof Cases;
    }

    /** Tells whether it is that of undecoded frames. */
    boolean isAnything() {
        return shape.equals(Shapes.ANYTHING);
    }

    static boolean hasCompactForm(Form form) {
        return hasNames(form) || (form.onWire() instanceof Form.Opaque opaque && opaque.compact() != null);
    }

    /** Tells whether two schemas differ at most in the names of classes and in former names. */
    boolean writesAs(Schema other) {
        return essence.equals(other.essence);
    }

    /** Returns 64 bits that tell this schema from others. The names of classes and former names are no part of it. */
    public long fingerprint() {
        return fingerprint.get();
    }

    private static long digest(String text) {
        try {
            return BigEndian.getLong(
                    MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)), 0);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /**
     * Returns a codec that needs none of the writer's classes. A record is a {@code Map} from its components' names, in order;
     * an enum's constant is its name; a sealed case is a map from its name to its value; a set or an array of objects is a list; and a uint64 is a {@code BigInteger}.
     *
     * @throws SchemaMismatchException if it is the schema of a hand-made type, which only its own codec can read
     */
    public DssCodec<?> codec() {
        return codec.get();
    }

    private DssCodec<?> classless() {
        if (!(root instanceof Form.Opaque opaque)) {
            return new FormCodec<>(root, root, false);
        } else if (opaque.codec() instanceof DssCodec<?> builtIn) {
            return builtIn;
        }
        throw new SchemaMismatchException(SchemaText.summary(root) + " is a type that only its own codec can read");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema schema && text.equals(schema.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** Returns the text, such as {@code Point(x:int32,y:int32)}. */
    @Override
    public String toString() {
        return text;
    }
}
